"""How the units of `text/units.py` are written."""

AFTER = {
    "millisecond": "ms msec millis millisecond milliseconds",
    "second": "s sec secs second seconds",
    "minute": "min mins minute minutes",
    "hour": "h hr hrs hour hours",
    "day": "day days night nights",
    "week": "week weeks",
    "fortnight": "fortnight fortnights",
    "month": "month months",
    "year": "year years yr yrs",
    "decade": "decade decades",
    "century": "century centuries",
    "millimeter": "mm millimeter millimeters millimetres",
    "centimeter": "cm centimeter centimeters centimetres",
    "meter": "m meter meters metre metres",
    "kilometer": "km kilometer kilometers kilometre kilometres",
    "inch": "inch inches",
    "foot": "ft foot feet",
    "mile": "mile miles",
    "milligram": "mg milligram milligrams",
    "gram": "g gram grams",
    "kilogram": "kg kgs kilo kilos kilogram kilograms",
    "ton": "ton tons tonne tonnes",
    "ounce": "oz ounce ounces",
    "pound": "lb lbs pound pounds",
    "stone": "stone",
    "milliliter": "ml milliliter milliliters millilitres",
    "liter": "l liter liters litre litres",
    "m/s": "m/s",
    "km/h": "km/h km/hr kph",
    "mph": "mph",
    "m/s2": "m/s2 m/s^2 m/s²",
    "byte": "byte bytes",
    "kilobyte": "kb kib kilobyte kilobytes",
    "megabyte": "mb mib megabyte megabytes",
    "gigabyte": "gb gib gigabyte gigabytes",
    "terabyte": "tb tib terabyte terabytes",
    "degree": "° degree degrees",
    "celsius": "°c ℃ celsius degrees_celsius",
    "fahrenheit": "°f ℉ fahrenheit degrees_fahrenheit",
    "percent": "% percent per_cent pct",
    "dollar": "$ dollar dollars usd bucks",
    "euro": "€ euro euros eur",
    "sterling": "£ gbp quid",
    "yuan": "¥ yuan rmb cny",
    "other_currency": "yen jpy rupees pesos francs kroner",
    "cent": "cent cents pence",
    "person": "people persons person adults guests passengers",
    "piece": "units pieces pcs copies items",
}
"""After a number, or in a parameter's name or description. An underscore stands for a space."""

BEFORE = {"dollar": "$", "euro": "€", "sterling": "£", "yuan": "¥ ￥"}

DESCRIBED = {
    "percent": r"percentage",
    "cent": r"\bfen\b|(?:minor|smallest)(?: currency)? unit",
    "thousand": r"\bin thousands\b",
    "million": r"\bin millions\b",
    "billion": r"\bin billions\b",
}
"""Patterns that name a unit only in a parameter's name or description."""

ALSO_WORDS = "second min stone s m h g l".split()
"""In a name or description, these mostly mean something else."""

COMPOUND = r" per |square|cubic"
"""It makes another unit of one of ours."""

MEASURES = {
    "time": "duration time timeout period term stay length age",
    "length": "length distance height width radius",
    "mass": "mass weight",
    "volume": "volume capacity",
    "speed": "velocity speed",
    "acceleration": "acceleration",
    "data": "size memory",
    "degrees": "degree temperature angle",
    "share": "rate percentage",
    "money": "money amount price cost budget",
    "people": "people guest passenger party seat",
    "count": "quantity count number limit qty num",
}
"""For each dimension, the words of a parameter that takes it."""
