"""Every term, explained once, in plain text."""

GLOSSARY = {
    "Domain": "A service, department or category with items of its own.",
    "Target": "The domain to recommend in.",
    "Source": "A domain whose history is used to recommend in the target.",
    "Newcomer": "A user with no history in the target.",
    "Events": "The rows of the log: ratings, purchases, plays or visits.",
    "Likes": "Distinct pairs of a user and an item that count as favourable under the like rule.",
    "Fans": "The users who like an item.",
    "Shared users": "People who are in both domains. All that is known of how two domains relate comes from them.",
    "Graph": "Links between users, such as friends, or between items, given as pairs or derived from tags.",
    "Embedding": "A list of numbers for each item, close for items that the same people like. A user is the mean of "
    "their items.",
    "Seed": "Fixes every random draw. The same data and seed give the same figures.",
    "Correlation": "How well a person's likes in one domain tell their likes in another, from 0 (not at all) to 1.",
    "Held out": "The correlation among people who took no part in finding the pattern. This is the figure to trust.",
    "In sample": "The correlation among the very people in whom the pattern was found. It flatters, most of all when "
    "they are few.",
    "Chance": "What the in-sample figure gives when people are paired at random.",
    "Interval": "The range that holds the true figure 95 times in 100.",
    "Axis": "One way in which taste varies in step across domains, such as from light to serious. The first is the "
    "strongest.",
    "Common space": "One map for all domains, built from their shared users, on which items with the same audience "
    "lie in the same direction.",
    "Similarity": "The cosine of two items in the common space: 1 in the same direction, 0 unrelated, -1 opposite.",
    "PCA": "The flat view of the common space that keeps most of its spread.",
    "t-SNE": "A view that keeps close neighbours together. The sizes of clusters and the gaps between them mean "
    "nothing.",
}


def counted(count: int, noun: str) -> str:
    """`1 fan`, `1,200 fans`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
