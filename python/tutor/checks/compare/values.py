"""Whether two stored values differ, and where."""

import struct
from collections.abc import Iterator
from typing import Any, NamedTuple

from tensorboard.compat.proto.summary_pb2 import Summary

from tutor.checks.compare.options import Options
from tutor.logs.values import SIMPLE_VALUE, decode
from tutor.text import count

_BLOCK = 1 << 18  # array elements compared at a time


class Contrast(NamedTuple):
    """The first place inside two values at which they differ, and what each has there."""

    where: str
    a: str
    b: str


def differ(kind: str, a: bytes, b: bytes, options: Options) -> bool:
    """For two values whose bytes are not the same."""
    is_exact = options.exact or kind == "text"
    if is_exact and kind != "hparams" and _encoding(a) == _encoding(b):  # hparams hold a time
        return True
    return _decoded_contrast(kind, a, b, options) is not None


def contrast(kind: str, a: bytes, b: bytes, options: Options) -> Contrast:
    """For two values that differ."""
    return _decoded_contrast(kind, a, b, options) or _bytes("the stored bytes", a, b)


def _encoding(blob: bytes) -> tuple:
    """One encoding stores one value one way. Only across encodings must values be decoded."""
    if len(blob) == 5 and blob.startswith(SIMPLE_VALUE):
        return ()
    value = Summary.Value.FromString(blob)
    tensor = value.tensor
    is_packed = bool(tensor.tensor_content)
    is_listed = tensor.dtype and not is_packed and not tensor.string_val  # may leave out repeats
    return value.WhichOneof("value"), tensor.dtype, is_packed, len(blob) if is_listed else 0


def _decoded_contrast(kind: str, a: bytes, b: bytes, options: Options) -> Contrast | None:
    if kind == "scalar":  # an array keeps what a float would round: the low bits of an int64
        x, y = (_exact_scalar(blob) for blob in (a, b))
    else:
        x, y = decode(kind, a), decode(kind, b)
    if x is None or y is None:
        return _bytes("a value that cannot be decoded", a, b)
    return next(_CONTRASTS.get(kind, _arrays)(x, y, options), None)


def _exact_scalar(blob: bytes) -> float | None:
    number = decode("scalar", blob)
    if number is not None and abs(number) >= 2**53 and len(blob) > 5:
        return decode("other", blob).item()
    return number


def _numbers(a: float, b: float, options: Options, where: str = "") -> Iterator[Contrast]:
    same_bits = struct.pack("<d", a) == struct.pack("<d", b) and (a == b or a != a)
    if not (same_bits if options.exact else options.close(a, b)):
        shown = show_number(a), show_number(b)
        if shown[0] == shown[1]:  # two NaNs, or a float32 and the float64 that looks like it
            shown = tuple(  # type: ignore[assignment]
                repr(x) if x == x else f"nan (0x{struct.pack('>d', x).hex()})" for x in (a, b)
            )
        yield Contrast(where, *shown)


def show_number(number: float) -> str:
    """The fewest digits that tell it from its float32 neighbours, if it is a float32."""
    if isinstance(number, float) and abs(number) < 3e38:
        bits = struct.pack("<f", number)
        if struct.unpack("<f", bits)[0] == number:
            short = (float(f"{number:.{digits}g}") for digits in range(1, 10))
            number = next(x for x in short if struct.pack("<f", x) == bits)
    return repr(number).removesuffix(".0")


def _lengths(a: list, b: list, noun: str) -> Iterator[Contrast]:
    if len(a) != len(b):
        yield Contrast("", count(len(a), noun), count(len(b), noun))


def _histograms(a: Any, b: Any, options: Options) -> Iterator[Contrast]:
    yield from _lengths(a.counts, b.counts, "bucket")
    size = len(a.counts)
    for name, xs, ys in zip(("left edge", "right edge", "count"), a, b, strict=True):
        for index, (x, y) in enumerate(zip(xs, ys, strict=True), 1):
            if options.exact or not options.close(x, y):
                yield from _numbers(x, y, options, f"the {name} of bucket {index} of {size}")


def _images(a: list, b: list, options: Options) -> Iterator[Contrast]:
    from tutor.logs.media import pixels

    yield from _lengths(a, b, "picture")
    for index, (x, y) in enumerate(zip(a, b, strict=True), 1):
        where = f"picture {index} of {len(a)}"
        if x[:2] != y[:2]:
            yield Contrast(where, *(f"{z.width} wide and {z.height} high" for z in (x, y)))
        if x.encoded != y.encoded:
            arrays = pixels(x.encoded), pixels(y.encoded)
            yield from _media(x.encoded, y.encoded, arrays, options, where)


def _audio(a: list, b: list, options: Options) -> Iterator[Contrast]:
    from tutor.logs.media import samples

    yield from _lengths(a, b, "clip")
    for index, (x, y) in enumerate(zip(a, b, strict=True), 1):
        where = f"clip {index} of {len(a)}"
        if x.label != y.label:
            yield Contrast(f"the label of {where}", _excerpt(x.label), _excerpt(y.label))
        if x.encoded != y.encoded:
            rates, arrays = zip(*(samples(z.encoded) or (0, None) for z in (x, y)), strict=True)
            if all(rates) and rates[0] != rates[1]:
                yield Contrast(where, f"{rates[0]} Hz", f"{rates[1]} Hz")
            yield from _media(x.encoded, y.encoded, arrays, options, where)


def _media(a: bytes, b: bytes, arrays: tuple, options: Options, where: str) -> Iterator[Contrast]:
    if arrays[0] is None or arrays[1] is None:
        yield _bytes(f"{where}, which cannot be decoded", a, b)
        return
    yield from _arrays(arrays[0], arrays[1], options, where + ", ")
    if options.exact:
        yield _bytes(f"{where}, the same but for how it is encoded", a, b)


def _texts(a: list[str], b: list[str], options: Options) -> Iterator[Contrast]:
    yield from _lengths(a, b, "string")
    for x, y in zip(a, b, strict=True):
        if x != y:
            start = max(0, _first_unequal(x, y) - 20)
            yield Contrast("", _excerpt(x, start), _excerpt(y, start))


def _hparams(a: dict, b: dict, options: Options) -> Iterator[Contrast]:
    for name in sorted(a.keys() | b.keys()):
        x, y = a.get(name), b.get(name)
        if isinstance(x, float) and isinstance(y, float):
            yield from _numbers(x, y, options, f"'{name}'")
        elif repr(x) != repr(y):
            yield Contrast(f"'{name}'", *("not set" if z is None else repr(z) for z in (x, y)))


def _arrays(a: Any, b: Any, options: Options, where: str = "") -> Iterator[Contrast]:
    import numpy as np

    if a.shape != b.shape or (a.dtype == object) != (b.dtype == object):
        yield Contrast(where + "the shape", *(f"{z.dtype} {list(z.shape)}" for z in (a, b)))
    for start in range(0, a.size, _BLOCK):
        xs, ys = (z.reshape(-1)[start : start + _BLOCK] for z in (a, b))
        with np.errstate(all="ignore"):
            suspects = xs != ys
            if a.dtype != object and options.exact:
                suspects |= np.signbit(xs) != np.signbit(ys)
            elif a.dtype != object:  # quickly set aside what is plainly close
                x, y = xs.astype(float), ys.astype(float)
                suspects &= ~(abs(x - y) < np.maximum(options.atol, options.rtol * abs(x)))
        for index in np.flatnonzero(suspects):
            place = where + f"element {[int(i) for i in np.unravel_index(start + index, a.shape)]}"
            if a.dtype == object:
                yield _bytes(place, xs[index], ys[index])
            else:
                yield from _numbers(xs[index].item(), ys[index].item(), options, place)


def _bytes(where: str, a: bytes, b: bytes) -> Contrast:
    at = _first_unequal(a, b)
    return Contrast(
        where, *(f"{z[at : at + 4].hex(' ') or 'the end'} at byte {at} of {len(z)}" for z in (a, b))
    )


def _first_unequal(a: Any, b: Any) -> int:
    at = 0
    for size in (1 << 16, 1):
        while at < len(a) and a[at : at + size] == b[at : at + size]:
            at += size
    return min(at, len(a), len(b))


def _excerpt(text: str, start: int = 0) -> str:
    return f'{"..." * (start > 0)}"{text[start : start + 60]}"{"..." * (len(text) > start + 60)}'


_CONTRASTS: dict[str, Any] = {
    "scalar": _numbers,
    "histogram": _histograms,
    "image": _images,
    "audio": _audio,
    "text": _texts,
    "hparams": _hparams,
}
