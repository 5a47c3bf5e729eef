"""How much a word says before any project has been seen. A store of ten entries cannot tell that by counting.

The lists are spelled as `fold` spells them, and one form of a word stands for its others.
"""

from collections.abc import Iterable
from enum import Enum

from gitproj.state.terms import Word, stem, unspaced

_MOST_CHORE_WORDS = 3


class Use(Enum):
    # It steers an assistant in any project, and names no subject: "run", "commit", "thanks".
    ROUTINE = "routine"
    # It may name a subject, but two unrelated texts often share it: "page", "value", "people".
    EVERYDAY = "everyday"
    SPECIFIC = "specific"


_ROUTINE = """
 absolutely actually add address afternoon agree ahead alright amazing amend answer anyway apply appreciate approach
 approve ask awesome back bad begin best better bit branch break brief brilliant broke broken bug build bump bun bye
 care careful cargo carry change check checker cheers ci clarify clean cleanup code codebase come comment commit
 compile complete concise confirm conflict continue cool correct create current day debug definitely detail diff docs
 docstring done double edit elaborate error evening everyone exactly excellent execute explain explanation fail
 failure fantastic far feedback file final find fine finish first fix follow forget forgot format forward full
 function get getting git give go goes going gone good got great green guess happen hard harder hello help hey hi hm
 hmm hold honestly idea ignore implement import improve indeed install interesting issue item job keep kind kindly
 know last later latest leave left lgtm like lint linter list little lol look lot lovely made main make mark master
 mean meant merge message mind minute mistake moment morning move mypy nah need nevermind new next nice night nope np
 npm obviously odd oh ok okay okey one oops open opinion option output pass pause perfect plan please pls plz pr
 previous problem proceed progress project proper pull push put pytest question quick read readme ready rebase recap
 red redo redone refactor remain remove rename repeat repo rerun resolve rest restart result resume revert review
 right ruff run said say sec second see seem seriously ship short shorter show simple simpler simplify skip sorry
 sound sounds squash start stash status step stop stuff suggest suggestion suite summarise summarize summary sure
 surely switch take task tell test thank thing think third thought three thx tidy time tldr today tomorrow totally
 tried try tsc two ty type typecheck typo ugh understand undo unused update use used using verify wait want way weird
 welcome well whole wonderful work wow write wrong yeah yep yes yup
 aktualisiere klar abbrechen stimmt warte wunderbar andere anderung ausfuhren behebe bitte committen danke einmal
 erklare fehler fertig fuge fuhre funktioniert geht genau gut hallo hinzu ja klappt korrigiere lass laufen los mach
 mache nein nochmal passt perfekt prima prufe pushen ruckgangig sieht super versuch versuche weiter weitermachen
 wieder zeig zeige
 adelante claro dale genial intentalo intentarlo sigamos vamos vuelve agrega anade arregla bien bueno cambia cambio
 continua corre corrige deshaz ejecuta explica favor funciona funcionar gracias hacer haz hola intenta listo muestra
 nuevo perfecto prueba sigue sube vale vez
 ajoute accord continuer reessaie bon bonjour encore essaie explique fais fait fonctionne lance marche merci
 modification oui parfait plait relance toujours va vas erreur
 adicione beleza pode prossiga ainda bom certo corrija erro faca novamente obrigado otimo rode sim tente teste
 aggiungi ancora avanti bene correggi esegui fai grazie perfetto prova riprova vai
 bedankt doorgaan ga goed opnieuw verder dalej dobrze dzieki kontynuuj popraw prosze tak testy uruchom
 выглядит верни жди подожди понял пуш стоп супер хватит готово дальше делаи добавь закоммить запусти запушь изменения
 исправь коммит ладно объясни ок отлично отмени ошибки пожалуиста покажи попробуи почини привет проверь продолжаи
 продолжи работает раз сделаи снова спасибо тесты хорошо даваи
 니다 습니 합니 입니 됩니 한다 된다 있다 없다 하는 되는 있는 없는 하고 하지 하게 해서 에서 으로 도록 세요 때문 않는
 는다
"""
# These can name a subject, but a prompt that has no others asks for a chore: "start the dev server", "tag a release".
_CHORES = """
 abort accept analyse analyze apart assertion attempt available background behind biome black blame browser cache
 cancel case changelog checkout cherry choice choose clarity clear clippy clone close cmake command compact compare
 compiler consistent console context copy coverage crash dead delete dependency deploy describe dev develop different
 directory discard docker documentation drop dry duplicate e2e earlier easy edge elegant end ensure entire eslint
 example exit expect extra failing faster fetch fixture flake8 flaky fmt folder formatter fresh further gh github
 gitignore gitlab gofmt gradle half happy head history important increase indentation inspect instruction integration
 investigate jest kill launch leftover line local locally lockfile log long longer makefile manual maven migration
 minimal missing mode mvn name nit note old optimize origin outdated package part patch pick pip pipeline place pnpm
 point polish pop possible pre prefer prettier print process propose publish pylint pyright python quality readable
 real reason rebuild recent recheck recommend recommendation recompile reformat refresh regenerate regression
 reinstall release reload remote reproduce request reread reset restore retest retry reviewer rewrite roll rollback
 rspec rubocop save screenshot script server setup shorten slow small smoke snapshot solution spec spell split stack
 stage staging stuck style sync tag temp temporary terminal todo tox trace traceback typescript uncommitted unit
 unnecessary unstage untracked upgrade upstream uv variable verbose version vet vitest walk warning watch whitespace
 wip word wrap yarn
"""
_EVERYDAY = """
 ability able accept access across act action active actual adjust affect age ago air allow almost alone along
 alternative amount app appear area argument array art article assume attempt automatic available avoid away bar base
 basic became become behavior behaviour behind believe big black block blue board body book bottom box bring build
 business busy button buy call came capital car case catch cause center certain chance character child children choice
 choose city class clear click client close cold collect column combine command common company compare component
 condition config consider consistent contain content context control convert copy core cost count country couple
 course cover custom cut dark data date deal decide decision deep default define depend dependency describe
 description design determine develop developer difference different difficult direct directory disable display drive
 drop due earlier early easier easy eat effect element empty enable end enough ensure enter entire entry equal event
 example except exist expect experience extra eye face fact fall false family fast faster feature feel field figure
 fill fit five flag flow fly focus folder food force form found four free friend front fun future game gave general
 generate given goal group grow half hand handle happy head hear heavy helper hide high higher history hit home hope
 hot hour house human important include increase info information initial input inside instance interest interface
 internal introduce keep kept key knew known language large larger late lead learn length level life light limit line
 link live load local logic long longer lose lost love low lower maintain major man manage manual match matter meet
 method middle minor miss mode model modify module month mostly multiple music name natural near necessary nobody
 normal note notice number object offer often old older operation order original outside page paper paragraph part
 particular past path people perform perhaps person pick piece place plain play point position possible power prefer
 prepare present pretty prevent print probably process produce product program provide public purpose raise range
 reach real reason receive recent recommend record reduce refer reference regular relate relevant replace report
 request require respond response return room root row rule safe sample save school screen script section select send
 sense sent separate serve service set setting setup several share side sign similar single sit situation six size
 sleep slow small smaller solution solve soon sort source space speak special specific specify speed spend split stand
 standard state stay store story strange string strong structure study style success support suppose system table talk
 team ten term text title together told took tool top total touch track tree trip true turn unit usage useful user
 usual valid value variable various version view visit walk warn watch water web week went white wide win window wish
 woman wonder word world worth written wrote year young
 anzeige benutze benutzer datei daten erstelle gross jahr klein liste name neu neue seite stelle verwende wert zeit
 archivo crea datos nombre tiempo usa usuario utiliza valor cree donnee fichier nom trop utilisateur utilise arquivo
 dados nome
 время данные значение использовать используи имя имени новыи нужна нужно создаи список страница фаил
 页面 数据 功能 文件 用户 需要 没有 因为 必须 不能 不要 如果 所以 但是 应该 进行 时候 时间 已经 通过 支持 显示 实现
 方法 系统 项目 设置 新增 增加 改成 更新 内容 信息 データ ファイル ページ ユーザー 機能 表示 必要 場合 設定 作成 対応
 実装 時間 파일 기능 사용 추가 페이 이지 데이 이터 화면 변경
"""
# These are taken out of a prompt, since the pairs of letters that straddle two of them would look specific.
_UNSPACED_ROUTINE = """
 看起来 没错 明白 很好 不对 开始 重新 总结 回滚 编译 构建 合并 确认 接着 下一步 辛苦 跑 進め 了解 再度 戻し 説明
 没问题 为什么 怎么样 是什么 继续 运行 执行 测试 提交 推送 这些 这个 那个 一下 一个 一次 修改 更改 修复 错误 问题 代码
 不错 谢谢 好的 可以 还是 不行 再试 重试 帮我 我们 添加 使用 完成 检查 解释 撤销 所有 然后 现在 什么 怎么 今天 繼續
 運行 執行 測試 謝謝 的 了 吗 吧 请 把 是 テスト コミット プッシュ ビルド エラー コード 実行 修正 変更 追加 確認 一度
 続け 試し 願い 教え 大丈夫
 해주세요 진행 부탁 고쳐 빌드 해줘 계속해 계속 테스트 실행 커밋 푸시 수정 고마워 감사합니다 좋아요 좋아 다시 확인
"""


def _lists(listed: str, word: Word) -> bool:
    """A stem begins its word, so only the few listed words that begin alike need stemming."""
    at = 0
    while (at := listed.find(" " + word.term, at) + 1) > 0:
        candidate, *_ = listed[at : at + 30].split(maxsplit=1)
        if stem(candidate) == word.term:
            return True
    return False


def _is_short(word: Word) -> bool:
    """In any language, listed here or not, the shortest words are the commonest. `S3` is a name."""
    if unspaced(word.plain):
        return len(word.plain) == 1
    if word.plain.isascii():
        return len(word.plain) <= 2 and (word.plain.isalpha() or word.plain.isdigit())
    return len(word.plain) <= 3


def use(word: Word) -> Use:
    if _lists(_ROUTINE, word):
        return Use.ROUTINE
    if _is_short(word) or _lists(_EVERYDAY, word):
        return Use.EVERYDAY
    return Use.SPECIFIC


def is_chore(asked: Iterable[Word]) -> bool:
    """Whether a prompt of these words could be given in any project."""
    others = (word for word in asked if not _is_short(word) and not _lists(_ROUTINE, word))
    return all(number < _MOST_CHORE_WORDS and _lists(_CHORES, word) for number, word in enumerate(others))


def without_unspaced_routine(prompt: str) -> str:
    if not prompt.isascii():
        for routine in _UNSPACED_ROUTINE.split():
            prompt = prompt.replace(routine, " ")
    return prompt
