#ifdef LR_HAVE_EXR

#include "io/openexr.h"

extern "C" {
#include "base/error.h"
#include "base/interrupt.h"
}

#include <Iex.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfOutputFile.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>
#include <ImfStringAttribute.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <vector>

namespace
{

class MemoryInput : public Imf::IStream
{
  public:
    MemoryInput(const unsigned char *start, size_t length)
        : Imf::IStream(""), bytes(start), size(length)
    {
    }

    bool read(char *to, int count) override
    {
        if (count < 0 || at > size || size_t(count) > size - at)
            throw Iex::InputExc("Unexpected end of file.");
        std::copy_n(bytes + at, count, to);
        at += size_t(count);
        return at < size;
    }

    uint64_t tellg() override
    {
        return at;
    }

    void seekg(uint64_t place) override
    {
        at = place;
    }

    MemoryInput *reopen() const
    {
        return new MemoryInput(bytes, size);
    }

  private:
    const unsigned char *bytes;
    size_t size;
    uint64_t at = 0;
};

/* Its memory is malloc's, so that it can be handed over as an lr_buffer. */
class MemoryOutput : public Imf::OStream
{
  public:
    MemoryOutput() : Imf::OStream("")
    {
    }

    ~MemoryOutput() override
    {
        std::free(buffer.bytes);
    }

    void write(const char *from, int count) override
    {
        size_t end = at + size_t(count);
        if (end > capacity) {
            void *grown = std::realloc(buffer.bytes, end + end / 2);
            if (!grown)
                throw std::bad_alloc();
            buffer.bytes = static_cast<unsigned char *>(grown);
            capacity = end + end / 2;
        }
        std::copy_n(from, count, buffer.bytes + at);
        at = end;
        buffer.size = std::max(buffer.size, end);
    }

    uint64_t tellp() override
    {
        return at;
    }

    void seekp(uint64_t place) override
    {
        at = place;
    }

    lr_buffer release()
    {
        lr_buffer taken = buffer;
        buffer = {};
        return taken;
    }

  private:
    lr_buffer buffer = {};
    size_t capacity = 0, at = 0;
};

/* Turns any exception into an error. The library's tasks pass on only the text of theirs. */
template <typename Work> bool guarded(const char *failure, lr_error *error, const Work &work)
{
    try {
        return work();
    } catch (const std::exception &exception) {
        const char *reason = exception.what();
        if (std::strstr(reason, std::bad_alloc().what()))
            return lr_fail_memory(error);
        const char *after_name = std::strstr(reason, "\"\". ");
        return lr_fail(error, LR_ERROR_FORMAT, "%s (%s)", failure,
                       after_name ? after_name + 4 : reason);
    }
}

const char DAMAGED[] = "the EXR file is damaged or truncated";

lr_exr_window window_of(const Imath::Box2i &box)
{
    return {box.min.x, box.min.y, box.max.x, box.max.y};
}

/* Where in memory the library is to find rows that start at `corner`. */
Imf::Slice slice_of(const float *values, const Imath::V2i &corner, int64_t width, size_t stride)
{
    return Imf::Slice::Make(Imf::FLOAT, values, corner, width, 1, stride * sizeof(float),
                            stride * sizeof(float) * size_t(width));
}

} // namespace

struct lr_openexr {
    lr_openexr(const unsigned char *bytes, size_t size)
        : stream(bytes, size), parts(stream, /* threads */ 0, /* mend the offsets */ false)
    {
    }

    MemoryInput stream;
    Imf::MultiPartInputFile parts;
    std::vector<lr_exr_channel> channels;
    std::unique_ptr<MemoryInput> chroma_stream;
    std::unique_ptr<Imf::RgbaInputFile> chroma;
};

lr_openexr *lr_openexr_open(const unsigned char *bytes, size_t size, lr_error *error)
{
    std::unique_ptr<lr_openexr> file;
    bool ok = guarded(DAMAGED, error, [&] {
        file = std::make_unique<lr_openexr>(bytes, size);
        for (int part = 0; part < file->parts.parts(); part++) {
            const Imf::Header &header = file->parts.header(part);
            if (header.hasType() && !Imf::isImage(header.type()))
                continue;
            for (auto at = header.channels().begin(); at != header.channels().end(); ++at)
                file->channels.push_back(
                    {at.name(), part, at.channel().xSampling != 1 || at.channel().ySampling != 1,
                     window_of(header.dataWindow()), window_of(header.displayWindow())});
        }
        return !file->channels.empty() ||
               lr_fail(error, LR_ERROR_FORMAT, "deep EXR files are not supported");
    });
    return ok ? file.release() : nullptr;
}

void lr_openexr_close(lr_openexr *file)
{
    delete file;
}

const lr_exr_channel *lr_openexr_channels(const lr_openexr *file, size_t *count)
{
    *count = file->channels.size();
    return file->channels.data();
}

const char *lr_openexr_content(const lr_openexr *file)
{
    const auto *content =
        file->parts.header(0).findTypedAttribute<Imf::StringAttribute>(LR_EXR_CONTENT_ATTRIBUTE);
    return content ? content->value().c_str() : "";
}

bool lr_openexr_read(lr_openexr *file, const lr_exr_channel *const channels[4], int top, int bottom,
                     float *rows, lr_error *error)
{
    return guarded(DAMAGED, error, [&] {
        const lr_exr_window &data = channels[0]->data;
        Imf::FrameBuffer frame;
        for (int c = 0; c < 4; c++)
            if (c == 0 || channels[c])
                frame.insert(channels[c]->name,
                             slice_of(rows + c, {data.left, top}, data.right - data.left + 1, 4));
        Imf::InputPart part(file->parts, channels[0]->part);
        part.setFrameBuffer(frame);
        part.readPixels(top, bottom);
        return true;
    });
}

bool lr_openexr_read_luminance_chroma(lr_openexr *file, int top, int bottom, float *rows,
                                      lr_error *error)
{
    return guarded(DAMAGED, error, [&] {
        if (!file->chroma) {
            file->chroma_stream.reset(file->stream.reopen());
            file->chroma = std::make_unique<Imf::RgbaInputFile>(*file->chroma_stream, 0);
        }
        const Imath::Box2i &data = file->chroma->dataWindow();
        size_t width = size_t(data.size().x) + 1;
        std::vector<Imf::Rgba> halves(width * size_t(bottom - top + 1));
        file->chroma->setFrameBuffer(
            Imf::ComputeBasePointer(halves.data(), {data.min.x, top}, int64_t(width)), 1, width);
        file->chroma->readPixels(top, bottom);
        for (const Imf::Rgba &pixel : halves)
            for (float value : {pixel.r, pixel.g, pixel.b, pixel.a})
                *rows++ = value;
        return true;
    });
}

bool lr_openexr_write(const lr_exr_source *sources, size_t count, int width, int height,
                      const char *content, lr_buffer *file, lr_error *error)
{
    return guarded("OpenEXR could not encode the image", error, [&] {
        Imf::Header header(width, height);
        header.compression() = Imf::RLE_COMPRESSION; /* ZIP is a quarter smaller, and far slower */
        if (content)
            header.insert(LR_EXR_CONTENT_ATTRIBUTE, Imf::StringAttribute(content));
        Imf::FrameBuffer frame;
        for (const lr_exr_source *source = sources; source < sources + count; source++) {
            header.channels().insert(source->name, Imf::Channel(Imf::FLOAT));
            frame.insert(source->name, slice_of(source->values, {0, 0}, width, source->stride));
        }
        MemoryOutput stream;
        {
            Imf::OutputFile output(stream, header, /* threads */ 0);
            output.setFrameBuffer(frame);
            for (int y = 0; y < height; y++) {
                if (!lr_keep_going(error))
                    return false;
                output.writePixels(1);
            }
        } /* Its destructor fills in the table of offsets. */
        *file = stream.release();
        return true;
    });
}

#endif
