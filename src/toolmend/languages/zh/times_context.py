"""The words around a time that bear on which day it is."""

RELATING = (
    "提[前早]|[之以往再][前后後]|[前后後][后後夕面]|[再更][早晚上下]|[前后後上下头頭]一[个個天次期周週]"
    "|[隔转轉][天日]|左右|[同环環对對相]比|比[较較]"
)
MOVING = "改|挪|[换換]|推[迟遲后後]|延[后後期长長]|[顺順]延"
PREPOSITIONS = "[在于於]"
OWN_CALENDAR = "[财財]年|[账賬帳]期"
ONE_DAY = "[日夕夜]"

SAYING_TODAY = "(?:今[天日]|[现現]在(?=的?[是日时時])|[当當]前|系[统統])的?(?:日期|[时時][间間]){0,2}[是为為]?"
HEADING_TODAY = r"(?<![^\n<])(?:日期|[时時][间間])(?=[:：>])"
TODAY_HINTS = "今 现在 現在 当前 當前 系统 系統 日期 时 時".split()

WEEK_MAY_START_ON_SUNDAY = False

MONTHS_IN_DATA = [f"{number}月" for number in range(1, 13)]
DAYS_IN_DATA = ("{month}{day}", "0{month}{day}")
