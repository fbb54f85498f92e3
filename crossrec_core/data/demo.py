"""A generated log with a planted truth: five domains, two user graphs and item tags. Nothing in it is real."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from crossrec_core.data.domain import DAY
from crossrec_core.data.load import load
from crossrec_core.data.log import Log, Origin

TARGET, STRONG, MODERATE, WEAK, UNRELATED = "Films", "Books", "Games", "Music", "Garden"
TASTE_GRAPH, NOISE_GRAPH, TAG_GRAPH = "friends", "colleagues", "genres"

USERS, FRIENDS_ONLY = 3000, 120
START, DAYS = pd.Timestamp("2023-01-01").timestamp(), 1095

# Each genre has six first and seven last words. Genres come in opposed pairs, which are the axes of taste.
STORIES = {
    "Space": "Orbital Stellar Lunar Galactic Martian Solar; Convoy Outpost Beacon Armada Colony Relay Freighter",
    "History": "Tudor Roman Viking Regency Ottoman Medieval; Crown Siege Treaty Chronicle Dynasty Envoy Banner",
    "Crime": "Stolen Crooked Unsolved Forged Undercover Guilty; Alibi Verdict Heist Ransom Witness Motive Ledger",
    "Romance": "Tender Smitten Moonlit Bashful Wistful Devoted; Courtship Waltz Proposal Valentine Vows Suitor Tryst",
    "Horror": "Haunted Cursed Ghastly Undead Howling Rotting; Crypt Cellar Séance Asylum Scarecrow Morgue Effigy",
    "Comedy": "Daft Bumbling Wacky Clumsy Giddy Absurd; Caper Picnic Mix-up Reunion Fiasco Flatmates Pantomime",
    "Fantasy": "Elven Enchanted Goblin Runic Mythic Wizard's; Amulet Citadel Prophecy Grimoire Wyvern Portal Chalice",
    "Nature": "Arctic Coral Alpine Savanna Tidal Rainforest; Migration Herds Seasons Predators Wetlands Trails Flocks",
}
SOUNDS = {
    "Electronic": "Neon Digital Modular Laser Binary Chrome; Pulse Circuit Waveform Loops Voltage Sequence Rave",
    "Classical": "Baroque Solemn Courtly Choral Stately Chamber; Sonata Fugue Minuet Cantata Overture Partita Suite",
    "Jazz": "Smoky Swinging Brassy Uptown Cool Muted; Bebop Quintet Ragtime Sessions Trumpet Shuffle Standards",
    "Pop": "Sugar Glitter Bubbly Candy Sunny Teenage; Crush Hooks Anthems Disco Singles Jukebox Chorus",
    "Metal": "Molten Savage Rusted Infernal Leaden Brutal; Anvil Riffs Furnace Thunder Wrath Chains Onslaught",
    "Folk": "Rustic Fireside Barefoot Homespun Harvest Wandering; Fiddle Ballads Banjo Shanties Reels Jigs Airs",
}
PLANTS = {
    "Vegetables": "Heirloom Early Giant Dwarf Hardy Striped; Tomato Leek Squash Radish Kale Beetroot Carrot",
    "Flowers": "Scarlet Fragrant Double Climbing Ivory Ruffled; Rose Dahlia Tulip Peony Iris Aster Lupin",
    "Tools": "Steel Folding Cordless Telescopic Sturdy Compact; Spade Shears Rake Trowel Hoe Pruner Mower",
    "Patio": "Teak Wicker Marble Painted Bamboo Slate; Bench Lantern Hammock Parasol Planter Table Fountain",
    "Ponds": "Floating Bubbling Shallow Pebble Mossy Shaded; Lily Pump Liner Cascade Reeds Basin Filter",
    "Cacti": "Spiny Desert Woolly Miniature Golden Crested; Cactus Aloe Agave Yucca Sedum Echeveria Saguaro",
}
# domain → genres, title pattern, share of users (in Films: of those who come on their first day), usual events a user,
# and how its taste correlates with that in Films
DOMAINS = {
    TARGET: (STORIES, "The {} {}", 0.2, 9, 1.0),
    STRONG: (STORIES, "{} {}: A Novel", 0.68, 9, 0.9),
    MODERATE: (STORIES, "{} {} Quest", 0.45, 7, 0.75),
    WEAK: (SOUNDS, "{} {}", 0.55, 7, 0.4),
    UNRELATED: (PLANTS, "{} {}", 0.42, 6, 0.0),
}


def demo(seed: int = 0) -> Log:
    tables = demo_tables(seed)
    graphs = {name: tables[name] for name in (TASTE_GRAPH, NOISE_GRAPH)}
    log = load(tables["ratings"], items=tables["items"], user_graphs=graphs, item_tags={TAG_GRAPH: tables[TAG_GRAPH]})
    return replace(log, origin=Origin("Demo (generated)", generated=True, left_out=log.origin.left_out))


def demo_tables(seed: int = 0) -> dict[str, pd.DataFrame]:
    """`ratings`, `items` and the three graphs, as their files would hold them."""
    rng = np.random.default_rng(seed)
    users = pd.Index([f"u{number:04}" for number in range(1, USERS + 1)])
    taste, keenness = rng.normal(size=(USERS, 6)), rng.lognormal(0, 0.55, USERS)
    joined = DAYS * 0.95 * rng.random(USERS) ** 1.5
    left = np.minimum(DAYS, joined + 45 + rng.exponential(1100, USERS))
    present = rng.permutation(USERS) >= FRIENDS_ONLY
    ratings, catalogues, tags = [], [], []
    for name, (genres, pattern, share, usual, related) in DOMAINS.items():
        items, traits = _items(name, genres, pattern, rng)
        own = related * taste + np.sqrt(1 - related**2) * rng.normal(size=taste.shape)
        if name == TARGET:  # people come at a steady rate while they are active, the keen ones sooner
            first = joined + rng.exponential(650 / keenness**1.5) * (rng.random(USERS) > share)
        else:
            first = np.where(rng.random(USERS) < share, joined + (left - joined) * rng.random(USERS) ** 8, np.inf)
        members = np.flatnonzero(present & (first < left))
        sizes = np.minimum(1 + rng.poisson(usual * keenness[members]), 80)
        row, item, stars = _choices(own[members] @ traits.T, sizes, rng)
        user, opening = members[row], np.r_[True, np.diff(row) > 0]
        day = first[user] + np.where(opening, 0, rng.random(len(user)) ** 2) * (left - first)[user]
        when = (START + day * DAY).astype(np.int64)
        ratings.append(
            pd.DataFrame(
                {"user": users[user], "item": items["item"].array[item], "domain": name, "rating": stars}
            ).assign(timestamp=when)
        )
        catalogues.append(items)
        second = np.array(list(genres))[np.argsort(-_directions(len(genres)) @ traits.T, axis=0)[1]]
        tags += [items.assign(tag=items.genre), items.assign(tag=second).sample(frac=0.4, random_state=rng)]
    return {
        "ratings": pd.concat(ratings).sort_values("timestamp", kind="stable", ignore_index=True),
        "items": pd.concat(catalogues, ignore_index=True),
        TASTE_GRAPH: _links(users, taste, ~present, rng),
        NOISE_GRAPH: _links(users, rng.normal(size=taste.shape), ~present, rng),
        TAG_GRAPH: pd.concat(tags)[["item", "domain", "tag"]].drop_duplicates(ignore_index=True),
    }


def _directions(genres: int) -> np.ndarray:
    return np.kron(np.eye(genres // 2, 6), [[1], [-1]])


def _items(
    name: str, genres: dict[str, str], pattern: str, rng: np.random.Generator
) -> tuple[pd.DataFrame, np.ndarray]:
    """A domain's catalogue, and each item's place in the space of tastes."""
    rows = [
        (pattern.format(*words), genre)
        for genre, text in genres.items()
        for words in product(*(half.split() for half in text.split(";")))
    ]
    order = rng.permutation(len(rows))
    traits = np.repeat(_directions(len(genres)), len(rows) // len(genres), axis=0)[order]
    items = pd.DataFrame([rows[place] for place in order], columns=["title", "genre"])
    items.insert(0, "item", [f"{name[:3].lower()}{number:03}" for number in range(1, len(rows) + 1)])
    items.insert(1, "domain", name)
    return items, traits + rng.normal(0, 0.25, traits.shape)


def _choices(appeal: np.ndarray, sizes: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
    """Row, item and stars of each event. People pick by fame and appeal, and rate by appeal and quality."""
    fame = rng.normal(size=(appeal.shape[1],))
    picks = np.argsort(-(1.15 * appeal + fame + rng.gumbel(size=appeal.shape)), axis=1)
    row, place = np.nonzero(np.arange(appeal.shape[1]) < sizes[:, None])
    item = picks[row, place]
    quality, generosity = 0.1 * fame + rng.normal(0, 0.3, fame.shape), rng.normal(0, 0.3, sizes.shape)
    stars = 3.4 + 0.45 * appeal[row, item] + quality[item] + generosity[row] + rng.normal(0, 0.7, len(row))
    return row, item, np.clip(np.round(stars), 1, 5).astype(int)


def _links(users: pd.Index, traits: np.ndarray, members: np.ndarray, rng: np.random.Generator) -> pd.DataFrame:
    """Each link goes to the most alike of sixty members met at random, or, one time in five, to just anyone."""
    members = np.flatnonzero(members | (rng.random(USERS) < 0.55))
    one = np.repeat(members, rng.poisson(3 * rng.lognormal(0, 0.5, len(members))))
    met = rng.choice(members, size=(len(one), 60))
    unit = (traits / np.linalg.norm(traits, axis=1, keepdims=True)).astype(np.float32)
    best = (unit[met] @ unit[one][:, :, None])[:, :, 0].argmax(axis=1)
    other = met[np.arange(len(one)), np.where(rng.random(len(one)) < 0.2, 0, best)]
    pairs = pd.DataFrame({"user": np.r_[one, other], "other": np.r_[other, one]}).query("user != other")
    return pairs.drop_duplicates(ignore_index=True).apply(lambda column: users[column])
