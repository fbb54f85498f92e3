"""A catalogue, joined by item id: it gives items their domain, their title, and a type to stand for them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from crossrec_core.data.cells import find, listed, spellings
from crossrec_core.data.domain import meant
from crossrec_core.data.ids import ids, labels
from crossrec_core.data.roles import assign, fitting, named
from crossrec_core.data.table import Table
from crossrec_core.work.errors import InputError, some

NOT_CHOSEN = "not in the chosen domains"
DESCRIPTIVE = ("product type", "item type", "type", "subcategory", "product category", "category", "brand")


@dataclass(frozen=True, eq=False)
class Catalogue:
    name: str
    entries: pd.DataFrame  # id, domain, item (the id or its type), by preference; domain is "" where there is none
    details: pd.DataFrame  # `title` and the file's columns, indexed by (domain, item)
    domain_column: str | None
    type_column: str | None
    chosen: Sequence[str]
    notes: tuple[str, ...]

    @property
    def domains(self) -> set[str]:
        return set(self.entries.domain.unique()) - {""}

    def place(self, items: pd.DataFrame) -> pd.DataFrame:
        """Rows of `domain` ("" if unknown) and `item`, resolved, with a `reason` where they cannot be."""
        domain, item, reason = items.domain, items["item"], pd.Series("", items.index, dtype=str)
        if self.domain_column:
            fit = self.entries[self.entries.domain.isin(self.chosen or self.domains)]
            first = fit.drop_duplicates("id", keep=False if self.chosen else "first").set_index("id").domain
            domain = domain.mask(domain == "", first.reindex(item, fill_value="").set_axis(items.index))
            why = reason.mask(find(item, self.entries.id) >= 0, f"no {self.domain_column}")
            why = why.mask(find(item, self.entries.id[self.entries.domain != ""]) >= 0, NOT_CHOSEN)
            why = why.mask(find(item, fit.id) >= 0, "in several of the chosen domains")
            reason = why.mask(why == "", "not in the catalogue").where(domain == "", "")
        if self.type_column:
            types = self.entries.set_index(["domain", "id"])["item"]
            item = types.reindex(self._keys(domain, item), fill_value="").set_axis(items.index)
            reason = reason.mask((reason == "") & (item == ""), f"no {self.type_column}")
        return pd.DataFrame({"domain": domain, "item": item, "reason": reason})

    def describe(self, items: pd.DataFrame) -> pd.DataFrame:
        """The details of rows of `domain` and `item`, blank where the catalogue has none."""
        return self.details.reindex(self._keys(items.domain, items["item"])).set_axis(items.index)

    def _keys(self, domain: pd.Series, item: pd.Series) -> pd.MultiIndex:
        return pd.MultiIndex.from_arrays([domain if self.domain_column else domain.str[:0], item])


def read_catalogue(
    table: Table,
    separator: str,
    columns: Mapping[str, str],
    by_type: bool,
    known: pd.Index,
    own: set[str],
    chosen: Sequence[str],
) -> Catalogue:
    """`known` and `own` are the log's item ids and domains. `by_type` lets the item column be other than the key."""
    type_column = named(table.header, columns.get("item")) if by_type else None
    others = [name for name in table.header if name != type_column]
    if not fitting(others, "item", catalogue=True) or type_column in fitting(table.header, "item"):
        type_column, others = None, table.header
    cells = pd.DataFrame({name: labels(table, name) for name in table.header}).astype(str)
    if own:  # a column that names none of the log's domains is only a detail
        fits = [named(others, columns.get("domain")), *fitting(others, "domain")]
        folded = {domain.lower() for domain in own}
        shared = (name for name in fits if name and listed(cells[name], separator).str.lower().isin(folded).any())
        columns = {**columns, "domain": next(shared, "")}
    roles = assign(table.name, others, ("item", "domain", "title"), columns, required=["item"], catalogue=True)
    cells[roles["item"]] = pd.Series(ids(table, roles["item"], known)).astype(str)
    if type_column:
        cells[type_column] = cells[type_column].str.strip()
    cells = cells[cells[roles["item"]] != ""].drop_duplicates()
    if cells.empty:
        raise InputError(f"{table.name} has no rows with an item.")
    if cells[roles["item"]].duplicated().any():  # so that the order of the rows decides nothing
        cells = cells.sort_values(list(cells.columns))
    keys = cells[roles["item"]]
    domains = listed(cells[roles["domain"]], separator) if "domain" in roles else keys.str[:0]
    notes = list(table.notes)
    domains = domains.map(spellings(pd.concat([domains.value_counts(), pd.Series(np.inf, sorted(own))]), notes))
    chosen = [meant(name, set(domains.unique())) for name in chosen]
    if "domain" in roles and not own:
        notes.append(f'Domains come from the column "{roles["domain"]}" of {table.name}.')
    entries = pd.DataFrame({"id": keys[domains.index], "domain": domains, "rank": domains.groupby(level=0).cumcount()})
    entries["item"] = cells[type_column][domains.index] if type_column else entries.id
    entries = entries.sort_values(["rank", "domain"], kind="stable").drop(columns="rank")
    if (repeated := entries.reset_index().drop_duplicates().duplicated(["id", "domain"])).any():
        notes.append(f"{table.name}: {repeated.sum():,} rows repeat an item with other details; one row each was used.")
    entries = entries.drop_duplicates(["id", "domain"])
    if not own and (several := entries.id[entries.id.duplicated()].nunique()):
        rule = f"if it has exactly one of {some(chosen, 10)}" if chosen else "in its first"
        notes.append(f"{table.name} lists several categories for {several:,} items. An item counts {rule}.")
    details = _details(cells.loc[entries.index], entries, roles.get("title"), type_column)
    if varying := [name for name in table.header if name not in details and name != roles["item"]]:
        notes.append(f"{table.name}: {some(varying, 8)} vary within a {type_column}, so --max-per cannot use them.")
    entries = entries.reset_index(drop=True)
    return Catalogue(table.name, entries, details, roles.get("domain"), type_column, chosen, tuple(notes))


def _details(cells: pd.DataFrame, entries: pd.DataFrame, title: str | None, type_column: str | None) -> pd.DataFrame:
    keys = pd.MultiIndex.from_frame(entries[["domain", "item"]], names=[None, None])
    details = cells.set_axis(keys)
    if type_column:
        kinds = details[keys.get_level_values(1) != ""].groupby(level=[0, 1]).nunique()
        details = details.loc[~keys.duplicated(), (kinds <= 1).all()]
    details = details.mask(details == "")
    items = pd.Series(details.index.get_level_values(1), details.index)
    titles = details[title] if title in details else pd.Series(np.nan, details.index, dtype=str)
    for name in () if type_column else DESCRIPTIVE:
        if not title and (column := named(list(details), name)):
            titles = titles.fillna(details[column] + " (" + items + ")")
    return pd.concat([titles.rename("title"), details.drop(columns="title", errors="ignore")], axis=1)


def item_table(items: pd.DataFrame, catalogue: Catalogue | None) -> pd.DataFrame:
    """Rows of `Domain.items` for rows of `domain`, `item` and, where the log has titles, `title`."""
    table = catalogue.describe(items) if catalogue else pd.DataFrame({"title": np.nan}, items.index, dtype=str)
    titles = items.title.fillna(table.title) if "title" in items else table.title
    return table.assign(title=titles.fillna(items["item"])).set_axis(pd.Index(items["item"].array, dtype=str))
