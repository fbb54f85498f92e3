"""Every question that the product answers and every term, worded once, in plain text."""

# By the page that holds the evidence, in the order of reading.
QUESTIONS = {
    "correlations": "How related are the domains?",
    "domain_selection": "Which domains are worth combining?",
    "evaluation": "Do the lists beat bestsellers?",
    "audience": "Whom should we approach first?",
    "kernel_weights": "Do links and tags add anything?",
    "recommendations": "What would people be shown?",
}

GLOSSARY = {
    "Domain": "A service, department or category with items of its own.",
    "Target": "The domain to recommend in.",
    "Source": "A domain whose history is used to recommend in the target.",
    "Newcomer": "A user with no history in the target.",
    "Events": "The rows of the log: ratings, purchases, plays or visits.",
    "Likes": "Distinct pairs of a user and an item that count as favourable under the like rule.",
    "Fans": "The users who like an item.",
    "Shared users": "People who are in both domains. All that is known of how two domains relate comes from them. "
    "A gain or a correlation rests on those with usable likes in both, so its count can be lower.",
    "Graph": "Links between users, such as friends, or between items, given as pairs or derived from tags.",
    "Embedding": "A list of numbers for each item, close for items that the same people like. A user is the mean of "
    "their items.",
    "Seed": "Fixes every random draw. The same data and seed give the same figures.",
    "Base": "The domains that are in use already. Every other domain is tried on top of them.",
    "Bridge": "A domain that only helps to align the others; nobody's history in it is used. This is the paper's test.",
    "Reach": "The people with a like in this domain who have not yet used the target.",
    "Recall": "How many of every 100 items that a person liked, hidden from the method, turn up in their list.",
    "Gain": "How much better the figure is than without, for the same people, with its 95% interval.",
    "Verdict": "Helps or hurts where the interval excludes zero and the difference is large enough to matter; else "
    "unclear.",
    "Detectable": "The smallest true gain that this log would show as helping, four times in five.",
    "Protocol": "What is hidden. Newcomers: all that some users did in the target. Existing users: a fifth of each "
    "one's likes. Back-test: all that follows a date.",
    "Back-test": "A replay of the past: fit on what was known on a date, and score on what people did afterwards.",
    "Reweighted": "Recall with the tested users weighted to be as active as the real newcomers.",
    "NDCG": "A score from 0 to 1 that counts a liked item for more, the higher it stands in the list.",
    "Coverage": "The share of the liked items that reach anyone's list.",
    "Novelty": "How little known the listed items are. One point more means half as popular.",
    "Blend": "The default method. It lists what similar people like, and learns how far to trust each similarity.",
    "Method": "Blend: what similar people like, each kind of similarity weighed. Cosine: the paper's nearest items "
    "in the common space. Mapping: a regression from source to target. Kernel: a factorization with graphs.",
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
    "Bestsellers": "The target's most liked items, less those that the person has already.",
    "Horizon": "How far ahead a first visit counts.",
    "Chance of a visit": "The estimated chance of a first visit to the target within the horizon, with no campaign.",
    "Control group": "People drawn at random from the list and not contacted. What the others do beyond them is what "
    "the campaign caused.",
    "Weight": "A graph's share in how the kernel model expects users, or items, to differ. The rest belongs to no "
    "graph: it is each one's own, and downloads call it the identity.",
    "Pattern": "An eigenvector of a graph: a way to line up its users or items so that linked ones lie close together.",
    "RMSE": "The typical error of a predicted rating, or of the logarithm of a count. Less is better.",
}


def counted(count: int, noun: str) -> str:
    """`1 fan`, `1,200 fans`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
