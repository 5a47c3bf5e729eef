"""Whether the value in a secret's place is one, or is prose, code or a placeholder."""

from gitproj.store.secrets import CUT, MARK
from gitproj.store.secrets.spelling import has_digit, is_hex, oddness, word_set, words

# A value made of these and other plain words only stands for a secret: `db_password`, `your-api-key`.
_PLACEHOLDERS = word_set("example here placeholder redacted value xxx xxxx your")
_STANDING_FOR = _PLACEHOLDERS | word_set("""
    apikey credential credentials creds key pass passphrase passwd password passwords pw pwd secret token
""")
# Names of algorithms, formats and tools that hold a digit or go with a number, without their last digits.
_TECHNICAL = word_set("""
    1password 2fa 3des a11y aes argon argon2d argon2i argon2id auth base bcrypt bit bits blake blake2b blake2s byte
    bytes cbc cfb chacha char characters chars cl100k crc ctr curve cve day days digit digits e2e ec ecdsa ed es fido
    float gcm gh hkdf hmac hour hours hs http i18n int ipv iso issue jwt k8s latin log4j md mfa min minute minutes
    month months nist ntlm ntlmv o200k oauth oidc owasp pbkdf pkcs poly postgresql ps python rc rfc ripemd rs rsa s
    saml scram scrypt second seconds secp secp256k secp256r sha sqlite ssl str tls totp u uint ulid utf uuid uuidv v
    varchar week weeks x xchacha year
""")
# What is said about a password, or stands for its type or its absence.
_PLAIN = word_set("""
    and any anything are argon ask at auto await bcrypt be bitwarden blank bool boolean by bytes char data database
    default done empty env environment false field file for form from function generate hash hashes hidden in input
    int is keepass keychain keyring lambda lastpass least length login maximum minimum mismatch must never new nil no
    none not nothing null number object of off on only or other out overflow plain plaintext prompt random read reset
    same scrypt secretstr security see self separate set should something stdin str strength string strong support
    text that the this to todo true type undefined unique unknown unset user username varchar vault was whatever with
    yes yescrypt
""")
_ENDINGS = ("ed", "ing", "ly", "ion", "ions", "able", "ible", "al", "ory", "ary", "ive", "ment", "less", "ent", "ity")
_SIZES = word_set("128 160 192 224 255 256 384 448 509 512 521 1024 1305 2048 3072 4096 8601 25519")
_DIGITS = "0123456789"
_SIGNS = "!@#$%^&*+?~"
_MIN_RUN_OF_WORDS = 15


def is_literal_password(value: str) -> bool:
    """For a place that can only hold a password, such as `password=`: all but what stands for one."""
    if is_stand_in(value):
        return _is_lazy_password(value)
    first, space, _ = value.partition(" ")
    if space:
        return is_password(first) or not _is_sentence(value)
    if not any(map(str.isalpha, value)):
        return True
    return value.lower() not in _PLAIN and not _is_technical(value) and not _is_description(value)


def _is_lazy_password(value: str) -> bool:
    """`my-secret-pw` and `MySecretPassword` are spelled as no variable is."""
    if not value.replace("-", "").isalpha() or value.startswith("-") or value.isupper():
        return False
    named = words(value)
    return (
        len(named) > 1
        and ("-" in value or value[0].isupper())
        and _PLACEHOLDERS.isdisjoint(named)
        and "xxx" not in value
    )


def is_password(value: str) -> bool:
    """For a place that prose has too, such as `Password:`: only what reads like a password."""
    first, space, _ = value.partition(" ")
    if space:
        return not is_stand_in(value) and (is_password(first) or _is_passphrase(value.split()))
    if _is_address(value):
        return False
    if len(value) < 6 or is_stand_in(value) or _is_technical(value) or _is_unspaced_prose(value):
        return False
    if value.isdigit() or is_opaque(value, least=12):
        return True
    if not any(map(str.isalpha, value)):
        return False
    if has_digit(value) or any(sign in value.strip("!?*") for sign in _SIGNS.replace("+", "")):
        return True
    if value.isalpha():
        return value.islower() and len(value) >= _MIN_RUN_OF_WORDS and not _is_description(value)
    return value.count("-") >= 3 and _is_passphrase(value.split("-"))


def is_lone_password(value: str) -> bool:
    """For a value that nothing follows, where a single unusual word is no start of a sentence."""
    if value.isascii() and value.isalpha() and len(value) >= 8 and not value.isupper():
        return not is_stand_in(value) and is_literal_password(value)
    return is_password(value)


def is_key(value: str) -> bool:
    """For the value of an API key, a token or the like, which nobody makes up from words alone."""
    if len(value) < 8 or " " in value or is_stand_in(value) or _is_unspaced_prose(value):
        return False
    if is_opaque(value, least=12):
        return True
    parts = _parts(value)
    return not _is_technical(value) and any(len(part) >= 8 and sum(map(str.isdigit, part)) >= 2 for part in parts)


def is_opaque(value: str, least: int) -> bool:
    """Whether a value of at least that length is drawn at random. Hexadecimal digits and UUIDs count."""
    if len(value) < least or " " in value or not value.isascii() or is_stand_in(value):
        return False
    if is_hex(value):
        return any(map(str.isalpha, value)) and has_digit(value)
    return _is_drawn(value)


def _is_drawn(value: str) -> bool:
    if len(value) >= 20 and value.isalnum():
        return oddness(value, least=8) >= 0.42
    return oddness(value, least=max(8, len(value) // 2)) >= 0.5


def is_stand_in(value: str) -> bool:
    """Whether this is a placeholder, a reference to a variable or a file, or code."""
    if MARK in value or CUT in value or "..." in value or value.startswith(MARK[:4]):
        return True
    if not any(character.isalnum() and character not in "xX" for character in value):
        return True
    if value.startswith(("${", "$(", "{{", "{%", "%(", "#{", "--", "./", "../", "~/", "\\(")):
        return True
    if value.startswith(("{", "<", "[", "(")) and (
        value.endswith(("}", ">", "]", ")")) or not _has_sign_and_digit(value)
    ):
        return True
    if "://" in value or "****" in value or "xxxxx" in value.lower() or value in ("%s", "%v", "%q"):
        return True
    if len(value) >= 16 and oddness(value, least=12) >= 0.6:
        return False
    return _is_variable(value) or _is_path(value) or _is_code(value)


def _has_sign_and_digit(value: str) -> bool:
    return has_digit(value) and any(sign in value for sign in _SIGNS)


def _is_address(value: str) -> bool:
    _, _, place = value.partition("@")
    host, _, domain = place.rpartition(".")
    return bool(host) and host.islower() and domain.isalpha() and domain.islower()


def _is_variable(value: str) -> bool:
    name = value.removeprefix("$env:").strip("$%@:")
    if not name.isidentifier() and not name.replace("-", "_").isidentifier():
        return False
    if value.startswith(("$", "%", "@", ":")):
        return name.isupper() or not has_digit(name)
    if name.isupper() and "_" in name and not has_digit(name):
        return True
    return name != "secret" and not has_digit(name) and not _STANDING_FOR.isdisjoint(words(name))


def _is_path(value: str) -> bool:
    *folders, name = value.replace("\\", "/").split("/")
    if len(folders) == 1 and has_digit(name) and "." not in name and not name.islower():
        return False  # a user and a password
    if value.startswith("/") and value.islower() and len(folders) > 1:
        return True
    plain = [folder for folder in folders if len(folder) >= 3 and folder.isalpha() and folder[1:].islower()]
    return any(oddness(folder, least=1) <= 0.34 for folder in plain)


def _is_code(value: str) -> bool:
    """An attribute, a call or a subscript. A file's name or a host's looks the same."""
    head = value.lstrip("$&*!@").replace("->", ".").replace("::", ".").replace("?.", ".").rstrip("!")
    for bracket in "([<":
        head = head.replace(bracket, "(")
    name, bracket, inside = head.partition("(")
    names = name.replace("-", "_").split(".")
    if not all(part.isidentifier() for part in names) or oddness(name, least=8) >= 0.55:
        return False
    if bracket:
        return not has_digit(name) or not inside or len(names) > 1 or value.endswith((")", "]", ">"))
    if len(names) == 2 and name[-1].isdigit() and "_" not in name:
        return not _STANDING_FOR.isdisjoint(words(name))  # `form.password1`, but not `john.smith1`
    return len(names) > 1


def _parts(value: str) -> list[str]:
    return "".join(character if character.isalnum() else " " for character in value.lower()).split()


def _is_technical(value: str) -> bool:
    """`argon2id`, `AES-256-GCM`, `15-minute`, `v2.1.0`, `8+chars`."""
    if any(sign in value for sign in "!@#$%^&*"):
        return False
    if ">=" in value or "<=" in value:
        return True
    parts = _parts(value)
    if all(map(str.isdigit, parts)):
        return len(parts) > 1 or value.startswith("0x")
    known = False
    for part in parts:
        if _is_technical_word(part):
            known = known or len(part) > 1
        elif not (part.isalpha() or (part.rstrip("kmhds").isdigit() and len(part) <= 6)):
            return False
    if not has_digit(value):
        return known and len(parts) == 1
    return known or (len(parts) > 1 and parts[0].isdigit() and len(parts[0]) <= 3)


def _is_technical_word(word: str) -> bool:
    stem = word.rstrip(_DIGITS)
    number = word.removeprefix(stem)
    if stem in _TECHNICAL and (len(number) <= 2 or number in _SIZES):
        return True
    return word.lstrip(_DIGITS) in _TECHNICAL


def _is_description(value: str) -> bool:
    """`required`, `optional`, `auto-generated`."""
    lowered = value.lower()
    plain = lowered.replace("-", "").isalpha() and len(lowered) >= 6 and oddness(value, least=1) <= 0.34
    return plain and lowered.endswith(_ENDINGS)


def _is_sentence(value: str) -> bool:
    if value.endswith((".", "?", ":")) or not value.isascii():
        return True
    return any(word in _PLAIN or word in _STANDING_FOR or _is_description(word) for word in value.lower().split())


def _is_passphrase(parts: list[str]) -> bool:
    """Several words that make no sentence."""
    if len(parts) < 3 or not all(part.isalnum() for part in parts):
        return False
    lowered = {part.lower() for part in parts}
    if lowered & _PLAIN or lowered & _STANDING_FOR or lowered & _TECHNICAL:
        return False
    return all(len(part) >= 3 or part.isdigit() for part in parts) and not parts[0].istitle()


def _is_unspaced_prose(value: str) -> bool:
    """Chinese and Japanese put no space after a word, so a whole clause comes as one value."""
    return any(character >= "\u2e80" for character in value)
