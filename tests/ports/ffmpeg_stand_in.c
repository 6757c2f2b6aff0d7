/* Stands in for ffmpeg.exe, which Debian does not have. It writes its arguments, one to a line, and
 * then its input, to the file that the last argument names. */
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
    const char *last = argv[argc - 1];
    if (strncmp(last, "file:", 5) != 0)
        return 0;
    FILE *video = fopen(last + 5, "wb");
    if (!video) {
        perror(last);
        return 1;
    }
    for (int i = 1; i < argc; i++)
        fprintf(video, "%s\n", argv[i]);
    _setmode(_fileno(stdin), _O_BINARY);
    for (int byte; (byte = getchar()) != EOF;)
        fputc(byte, video);
    return fclose(video) != 0;
}
