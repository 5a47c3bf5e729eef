import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitproj.recall.ranking import fitting, search
from gitproj.state import fulltext
from gitproj.state.database import Database
from gitproj.state.fulltext import Document
from gitproj.state.terms import fold, stem


class Index(Database):
    MIGRATIONS = (fulltext.SCHEMA,)


@pytest.fixture
def index(tmp_path):
    db = Index(str(tmp_path / "index" / "index.db"))
    yield db
    db.close()


def put(index, *documents):
    with index.change():
        fulltext.put(index, documents)


def keys(matches):
    return [match.key for match in matches]


def recalled(index, prompt):
    return keys(fitting(index, prompt, lambda key: True))


def unrelated_turns(number):
    return [Document(-1000 - at, f"Polish widget{at}", f"Gadget{at} shines", f"s{at}") for at in range(number)]


NOTES = [
    Document(1, "The parser caches tokens in memory, among many other things that it does", ""),
    Document(2, "Cache the parser", ""),
    Document(3, "データベースの移行を行う", ""),
    Document(4, "使用数据库缓存", ""),
    Document(5, "Port to C++ -> later", ""),
    Document(6, "Call the café OR NOT", ""),
    Document(7, "Invoice lives in the ledger", "src/billing/tax_rates.py"),
    Document(8, "getParcelWeight rounds up", "src/billing2/tax.py has the rates"),
    Document(9, "Pagination fails on GitHub", "rate limits"),
    Document(10, "Письма отправляются через очередь", "किताब"),
]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("parser cache", [2, 1]),
        ("CACH pars", [2, 1]),
        ("paginati", [9]),
        ("paginate failing", [9]),
        ("invoices", [7]),
        ("where does the invoice live?", [7]),
        ("invoice ledger storage", [7]),
        ("ParcelWeight", [8]),
        ("parcel_weight", [8]),
        ("getparcelweight", [8]),
        ("github", [9]),
        ("移行", [3]),
        ("ベース", [3]),
        ("数据库", [4]),
        ("数据库在哪里", [4]),
        ("存", [4]),
        ("库数", []),
        ("c++", [5]),
        ("c#", []),
        ("->", [5]),
        ("billing/tax_rates.py", [7]),
        ("cafe", [6]),
        ("cafe\u0301", [6]),
        ('"OR NOT(', [6]),
        ("письмо", [10]),
        ("किताब", [10]),
        ("absent", []),
    ],
)
def test_queries(index, query, found):
    put(index, *NOTES)
    assert keys(search(index, query)) == found


def test_every_word_comes_first_and_entries_before_turns(index):
    put(
        index,
        Document(1, "Ledger ledger", ""),
        Document(2, "Some long headline about other matters", "the ledger has each invoice"),
        Document(-1, "Invoice ledger", ""),
    )
    found = search(index, "Invoices ledger")
    assert keys(found) == [2, -1, 1]
    assert [match.complete for match in found] == [True, True, False]
    assert [match.words for match in found] == [("Invoices", "ledger"), ("Invoices", "ledger"), ("ledger",)]
    assert keys(search(index, "Invoices ledger", limit=1)) == [2]


@pytest.mark.parametrize(
    "forms",
    [
        "bind binds binding",
        "cache caches cached caching",
        "query queries queried",
        "migrate migration migrations",
        "status statuses",
        "stop stopped",
        "config configure configuration",
        "Rechnung Rechnungen",
        "Preis Preise",
        "factura facturas",
        "annule annulées",
        "цена цены цену",
    ],
)
def test_forms_share_a_stem(forms):
    assert len({stem(fold(form)) for form in forms.split()}) == 1


def test_any_text_is_text(index):
    @given(st.text(st.characters()), st.text(st.characters()))
    def check(stored, asked):
        put(index, Document(1, stored, asked))
        assert keys(search(index, asked)) in ([], [1])
        assert recalled(index, asked) in ([], [1])
        with index.change():
            fulltext.drop(index, [1])
        assert index.rows("SELECT * FROM fulltext_terms") == []

    check()


def test_replaced_and_dropped_words_leave_the_file(index):
    put(index, *NOTES, Document(20, "zebracorn", ""), Document(-20, "quokkafish", "wombatron"))
    put(index, Document(20, "giraffe", ""))
    with index.change():
        fulltext.drop(index, [-20, -21])
    assert keys(search(index, "zebracorn quokkafish giraffe")) == [20]
    with open(index.path, "rb") as file:
        stored = file.read()
    assert [word for word in (b"bracorn", b"okkafish", b"ombatron") if word in stored] == []


DECISIONS = [
    Document(1, "The server binds to localhost", "there is no login"),
    Document(2, "Tests use a real database", "mocks hid a broken query, which looked good"),
    Document(3, "No Redis", "the product is small"),
    Document(4, "服务器只绑定本机地址", "运行测试也是"),
]


@pytest.mark.parametrize("turns", [0, 300])
@pytest.mark.parametrize(
    ("prompt", "found"),
    [
        ("Make the web server bind to 0.0.0.0", [1]),
        ("Add a Redis cache", [3]),
        ("让服务器绑定到所有网卡", [4]),
        ("Show a product", []),
        ("start the dev server", []),
        ("Fix the server login", [1]),
        ("Write a haiku about a small cat", []),
    ],
)
def test_a_few_decisions(index, turns, prompt, found):
    put(index, *DECISIONS, *unrelated_turns(turns))
    assert recalled(index, prompt) == found


@pytest.mark.parametrize(
    "prompt",
    [
        "run the tests",
        "commit this",
        "continue",
        "looks good",
        "bump the version",
        "cherry-pick that commit",
        "run zizmor",
        "запусти тесты",
        "运行测试",
        "aja testit",
    ],
)
def test_routine_gets_nothing_though_it_was_said_before(index, prompt):
    put(index, *DECISIONS, Document(-1, prompt, f"{prompt}: done", "earlier"))
    assert recalled(index, prompt) == []


def test_a_routine_request_is_found_by_its_reply(index):
    put(index, Document(-1, "continue", "The uploader now retries with backoff"), *unrelated_turns(50))
    (match,) = fitting(index, "Why does the Uploader retry?", lambda key: True)
    assert match.key == -1
    assert set(match.words) == {"Uploader", "retry"}


def test_asking_why_is_no_chore(index):
    put(index, Document(-1, "Drop the docker cache", "It filled the disk"), *unrelated_turns(50))
    assert recalled(index, "drop the docker cache") == []
    assert recalled(index, "Why did we drop the docker cache?") == [-1]


def test_one_rare_word_brings_a_turn_only_when_it_is_the_whole_subject(index):
    put(index, Document(-1, "Restyle the tooltip", ""), *unrelated_turns(300))
    assert recalled(index, "what did we do about tooltips?") == [-1]
    assert recalled(index, "Translate the tooltip, banner and footer") == []
    put(index, Document(-1, "Restyle the menu", "and its tooltip"))
    assert recalled(index, "what did we do about tooltips?") == []


def test_a_pasted_log_brings_only_what_is_asked_about(index):
    put(index, *DECISIONS)
    pasted = "".join(f"INFO worker{at} login shard{at} redis{at}\n" for at in range(5_000))
    assert recalled(index, pasted) == []
    assert recalled(index, pasted + "Should the server bind elsewhere?") == [1]


def test_entries_come_first_but_leave_the_best_turn_its_place(index):
    notes = [Document(key, f"Thumbnail cropping rule {key}", "") for key in range(1, 6)]
    put(index, *notes, Document(-1, "Rework the gallery", "thumbnail cropping"), *unrelated_turns(100))
    assert recalled(index, "Change thumbnail cropping") == [5, 4, -1]


def test_a_far_weaker_match_is_left_out(index):
    strong = Document(-1, "Thumbnail cropping keeps faces centred in portraits", "")
    put(index, strong, Document(-2, "Rework the gallery", "thumbnail cropping"), *unrelated_turns(100))
    assert recalled(index, "Thumbnail cropping keeps faces centred in portraits") == [-1]
    assert keys(fitting(index, "Thumbnail cropping keeps faces centred in portraits", lambda key: key != -1)) == [-2]


def test_the_filter_is_asked_about_few_keys(index):
    put(index, *(Document(key, "Thumbnail cropping", "") for key in range(1, 41)), *unrelated_turns(2_000))
    asked = []
    assert fitting(index, "Change thumbnail cropping", asked.append) == []
    assert len(asked) == 30


def test_a_turn_gains_from_its_session(index):
    put(
        index,
        Document(-1, "Thumbnail cropping", "", "gallery"),
        Document(-2, "Portrait uploads", "", "gallery"),
        Document(-3, "Thumbnail cropping", "", "other"),
    )
    found = recalled(index, "Thumbnail cropping for portrait uploads")
    assert found.index(-1) < found.index(-3)
