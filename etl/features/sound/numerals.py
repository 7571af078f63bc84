"""Digits as they are sung."""

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
).split()
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_UNITS = ((1_000_000, "million"), (1000, "thousand"), (100, "hundred"))


def numeral_words(digits: str) -> list[str]:
    """ "1999" is a year, "2500" an amount, and "007" or a telephone number goes digit by digit."""
    if digits[0] == "0" or len(digits.rstrip("0")) > 4 or len(digits) > 9:
        return [_SMALL[int(digit)] for digit in digits]
    number = int(digits)
    if 1100 <= number < 2100 and number % 100 >= 10:
        return _amount(number // 100) + _amount(number % 100)
    return _amount(number)


def _amount(number: int) -> list[str]:
    if number == 0:
        return []
    if number < 20:
        return [_SMALL[number]]
    for size, name in _UNITS:
        if number >= size:
            return [*_amount(number // size), name, *_amount(number % size)]
    return [_TENS[number // 10 - 2], *_amount(number % 10)]
