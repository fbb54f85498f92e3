import pytest

from crossrec_core.data.load import Upload


@pytest.fixture
def file():
    """Makes an upload from text; slashes with spaces around them end lines."""
    return lambda text, name="log.csv": Upload(name, text.replace(" / ", "\n").encode())


@pytest.fixture
def events():
    """Lists a log's events as (domain, user, item, value)."""
    return lambda log: [
        (name, log.users[user], domain.items.index[item], value)
        for name, domain in log.domains.items()
        for user, item, value, _ in domain.events.itertuples(index=False)
    ]
