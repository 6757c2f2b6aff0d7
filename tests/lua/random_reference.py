"""rt.random, written from docs/random.md. Prints what random_spec.lua draws, one number a line."""
import math
import sys

MASK, G = 2**64 - 1, 0x9E3779B97F4A7C15


def mix(x):
    x &= MASK
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9 & MASK
    x = (x ^ x >> 27) * 0x94D049BB133111EB & MASK
    return x ^ x >> 31


def rotate(x, bits):
    return (x << bits | x >> 64 - bits) & MASK


def log(s):
    m, e = math.frexp(s)
    t, series = (m - 1) / (m + 1), 0.0
    for odd in range(35, 0, -2):
        series = series * (t * t) + 1 / odd
    result = e * 0.6931471805599453 + 2 * t * series
    assert math.isclose(result, math.log(s), rel_tol=1e-14)
    return result


def square(v):
    return v[0] * v[0] + v[1] * v[1] + v[2] * v[2]


class Random:
    def __init__(self, seed):
        self.seed, self.state = seed, [mix(seed + i * G) for i in (1, 2, 3, 4)]

    def word(self):
        a, b, c, d = self.state
        self.state = [a ^ d ^ b, b ^ c ^ a, c ^ a ^ b << 17 & MASK, rotate(d ^ b, 45)]
        return rotate(b * 5 & MASK, 7) * 9 & MASK

    def float(self, lo=0.0, hi=1.0):
        value = lo + (hi - lo) * ((self.word() >> 11) / 2**53)
        return value if value < hi else lo

    def int(self, lo, hi):
        while (value := self.word() % 2 ** (hi - lo).bit_length()) > hi - lo:
            pass
        return lo + value

    def vec3(self, lo, hi):
        return [self.float(lo, hi) for _ in "xyz"]

    def normal(self):
        while True:
            x, y = self.float(-1, 1), self.float(-1, 1)
            if 0 < (s := x * x + y * y) < 1:
                return x * math.sqrt(-2 * log(s) / s)

    def direction(self):
        while not 0 < square(v := self.vec3(-1, 1)) < 1:
            pass
        return [part / math.sqrt(square(v)) for part in v]

    def pick(self, items, weights):
        drawn = self.float(0, sum(weights))
        return next(item for i, item in enumerate(items) if sum(weights[: i + 1]) > drawn)

    def fork(self, key):
        seed = self.seed
        for word in [2, *key.encode()] if isinstance(key, str) else [1, key & MASK]:
            seed = mix(mix(seed + G) ^ word)
        return Random(seed)

    def scatter(self, count, lo, hi, radius, on_floor):
        radii, centers = [self.float(*radius) for _ in range(count)], {}
        for i in sorted(range(count), key=lambda i: -radii[i]):
            while i not in centers:
                center = self.vec3(lo, hi)
                if on_floor:
                    center[1] = lo + radii[i]
                gaps = {j: [a - b for a, b in zip(center, other)] for j, other in centers.items()}
                if all(square(gap) >= (radii[i] + radii[j]) ** 2 for j, gap in gaps.items()):
                    centers[i] = center
        return [part for i in range(count) for part in centers[i] + [radii[i]]]


for seed in sys.argv[1:]:
    r, drawn = Random(int(seed)), []
    for _ in range(20):
        drawn += [r.float(), r.float(-3, 0.1), r.int(1, 6), r.int(-(2**63), 2**63 - 1), r.int(5, 5)]
        drawn += r.vec3(-2, 7) + [r.normal()] + r.direction()
        drawn += [r.int(1, 3) * 10, r.pick([10, 20, 30], [1, 0, 2.5])]
    drawn += [r.fork(-7).float(), r.fork("léaf").fork("").float()]
    drawn += r.scatter(80, -3, 3, (0.1, 0.8), False) + r.scatter(60, -3, 3, (0.1, 0.4), True)
    print("\n".join(str(n) if isinstance(n, int) else n.hex() for n in drawn))
