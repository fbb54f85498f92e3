"""Which column plays which role, judged by its name."""

import re
from collections.abc import Mapping, Sequence

from crossrec_core.work.errors import InputError, some

ROLES = ("user", "item", "domain", "rating", "count", "timestamp", "title")

_ID = "(id|no|nr|num|number|code|key)?"
_USER = f"(user|customer|cust|client|member|household|reviewer|visitor|shopper|buyer|account|person|subscriber){_ID}"
_ITEM = f"(item|product|article|movie|film|book|artist|track|song|game|business|video|content|sku){_ID}"
_WHEN = "(unix)?(event|order|purchase|purchased|transaction|trans|invoice|review|rating|rated|created|visit|sales?)?"
_END = "([ab12]|from|to)"

USUAL = {
    "user": f"{_USER}|uid|username",
    "item": f"{_ITEM}|iid|asin|isbn|ean|upc|gtin|stockcode",
    "domain": "(product|item|main)?(domain|category|categories|department|dept|genres?|service|vertical)(name)?",
    "rating": "(user|star|review|book)?(ratings?|stars?|score)|overall",
    "count": "counts?|quantity|qty|units|plays|(play|listen|view|click)counts?|listens",
    "timestamp": f"{_WHEN}(timestamp|datetime|date|time)(utc|ms)?|(created|purchased|ordered|rated)(at|on)|ts",
    "title": "(item|product|movie|book)?title|(item|product)?description"
    "|(item|product|article|artist|track|business)name",
    "tag": "(tag|label|keyword|genre)s?(id|name|value)?",
    "strength": "strength|weight|similarity",
    "end": f"(source|target|src|dst|from|to|friend|trust(ed|er|or|ee)|follow(er|ee|ed)|other|node){_ID}[ab12]?"
    f"|({_USER}|{_ITEM}){_END}{_ID}|(source|target|from|to|other|related|similar)({_USER}|{_ITEM})",
    "end domain": f"domain{_END}|(source|target|from|to|other)domain",
}
IN_CATALOGUE = {"item": "id", "title": "name"}  # in a log these may as well be the event's id and the customer's name


def plain(name: str) -> str:
    """`Customer ID`, `customer_id` and RecBole's `customer_id:token` are all `customerid`."""
    return re.sub(r":(token|float)(_seq)?$|[\W_]", "", name.strip().casefold())


def is_usual(name: str) -> bool:
    """Whether a cell is surely a column's name. `user1` may as well be an id."""
    patterns = (*USUAL.values(), *IN_CATALOGUE.values())
    return plain(name).isalpha() and any(re.fullmatch(pattern, plain(name)) for pattern in patterns)


def fitting(header: Sequence[str], role: str, *, catalogue: bool = False) -> list[str]:
    """The columns whose names are usual for a role. One that bears the role's own name has no rivals."""
    found = [name for name in header if plain(name) == role]
    found = found or [name for name in header if re.fullmatch(USUAL[role], plain(name))]
    return found or [name for name in header if catalogue and plain(name) == IN_CATALOGUE.get(role)]


def named(header: Sequence[str], name: str | None) -> str | None:
    """The column that the user means by `name`, in whatever letter case."""
    if not name or name in header:
        return name or None
    return next((column for column in header if plain(column) == plain(name) != ""), None)


def assign(
    file: str,
    header: Sequence[str],
    roles: Sequence[str],
    chosen: Mapping[str, str],
    *,
    required: Sequence[str] = (),
    catalogue: bool = False,
    fixable: bool = True,
) -> dict[str, str]:
    """Role → column: the chosen one where the file has it, or else the only one that fits.

    `fixable` says whether --column applies to this file.
    """
    found = {role: column for role in roles if (column := named(header, chosen.get(role)))}
    for role in roles:
        if role in found or (chosen.get(role) == "" and role not in required):
            continue
        fits = fitting([name for name in header if name not in found.values()], role, catalogue=catalogue)
        fix = (
            f"Say which it is (--column {role}=NAME)." if fixable and role in ROLES else f'Name the right one "{role}".'
        )
        if len(fits) > 1:
            raise InputError(f"{file}: several columns could be the {role}: {some(fits)}. {fix}")
        if fits:
            found[role] = fits[0]
        elif role in required:
            raise InputError(f"{file} has no {role} column. Its columns are {some(header, 20)}. {fix}")
    return found
