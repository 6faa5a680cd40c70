"""Asserts what the pages of the course show. It runs in the folder that holds them, and prints TAP lines."""

from pathlib import Path

from browser import END, HOME, LEFT, RIGHT, Browser, chromium

# Presses a key until the recording ends, and returns all that the page showed at each step.
WALK = """const seen = [], count = document.getElementById('count');
          for (let before; before !== count.textContent;) {
              before = count.textContent;
              seen.push([...document.querySelectorAll('main, #story, #notices')]
                  .map(view => view.innerHTML).join());
              document.dispatchEvent(new KeyboardEvent('keydown', {key: arguments[0]}));
          }
          return seen;"""


def shows(page: Browser, name: str, selector: str, *parts: str) -> None:
    text = page.text(selector)
    missing = [part for part in parts if part not in text]
    print(f"not ok {name}: {missing} is not in {text[:2000]!r}" if missing else f"ok {name}")


def holds(name: str, condition: bool) -> None:
    print("ok" if condition else "not ok", name)


def advance(page: Browser, selector: str, part: str) -> None:
    """Steps forward until the part shows, or the recording ends."""
    page.run("""const [selector, part] = arguments, read = where =>
                    [...document.querySelectorAll(where)].map(element => element.textContent).join();
                for (let before; !read(selector).includes(part) && before !== read('#count');) {
                    before = read('#count');
                    document.dispatchEvent(new KeyboardEvent('keydown', {key: 'ArrowRight'}));
                }""", selector, part)


def frames(page: Browser) -> None:
    page.open(Path("frames.html"))
    shows(page, "locals start unset", ".locals", "1 a unset")
    page.press("ccc")
    shows(page, "the second call has its arguments", ".locals", "0 x · int 3 1 y · int 5")
    holds("7 waits on main's operand stack", page.texts(".operands")[1].startswith("operands int 7 "))
    shows(page, "the PC is beside source and bytecode", ".now", "return x + y;", "0 iload_0")
    page.press(LEFT)
    shows(page, "one step back is the call", "#story", "invokestatic")
    page.press(RIGHT + "cll")
    shows(page, "a long spans two slots", ".locals .wide", "5–6 wide · long 15000000000")
    holds("the page loads nothing", page.run("return performance.getEntriesByType('resource').length") == 0)


def going_back(page: Browser) -> None:
    for name in "frames", "reachable", "release", "interning", "counter":
        page.open(Path(f"{name}.html"), "#1")
        forward, backward = page.run(WALK, "ArrowRight"), page.run(WALK, "ArrowLeft")
        holds(f"stepping back restores every view of {name}.html",
              backward[::-1] == forward and len(set(forward)) > 20)


def heap(page: Browser) -> None:
    page.open(Path("reachable.html"))
    page.press("g")
    page.click("#heap .ref", "byte[")
    shows(page, "a stale slot is a root", ".path", "Kept by slot 2 (formerly bytes) of Reachable.main")
    page.click("#heap .cell .ref", "Node")
    shows(page, "a path from a root", ".path", "slot 1 (list)", "whose field next")
    page.press("g")
    shows(page, "garbage is freed", "#selection", "freed by a collection")

    page.open(Path("promotion.html"))
    page.press("gg")
    page.click("#heap .ref", "Keeper")
    page.press("gggg")
    shows(page, "an object ages and is promoted", ".move", "Eden", "Survivor at", "age 3",
          "reached the threshold")
    page.click("#heap .ref", "byte[2097152]")
    shows(page, "or overflows the Survivor", ".move", "promoted: Survivor full")

    page.open(Path("release.html"))
    advance(page, "#heap", "WeakReference")
    shows(page, "direct memory", "#direct", "a block of 1 MB")
    page.press(END)
    shows(page, "unloading", "#classes", "Release$Plugin was unloaded")


def method_area(page: Browser) -> None:
    page.open(Path("linking.html"))
    page.click("summary", "constant pool")
    shows(page, "an entry starts as a symbol", ".entry", "Linking$Config.size still a symbol")
    holds("a class is loaded on demand", "Linking$Config" not in page.texts(".class > p > b"))
    page.press(END)
    shows(page, "and ends as a target", ".entry", "Linking$Config.size → offset")
    shows(page, "stages and statics", "#classes", "initializing by step", "size 42")

    page.open(Path("interning.html"))
    advance(page, "#strings", "warp")
    shows(page, "the intern table", "#strings", '"loom" first used by main', '"warp" added by main')

    page.open(Path("unwinding.html"))
    advance(page, "#story", "seeks a handler in Unwinding.main")
    shows(page, "the search for a handler", "#story, .now", "/ by zero", "ArithmeticException →")
    page.open(Path("unwinding.html"), "#3000")
    shows(page, "recursion is folded", ".frame", "more frames of Unwinding.descend", "Unwinding.main")


def threads(page: Browser) -> None:
    page.open(Path("counter.html"))
    shows(page, "the page opens at the race", "#notices", "SharedCounter.count",
          f"Found at step {page.text('#count').split()[1]}.")
    shows(page, "at the racing access", "#story", "putfield")
    page.click("#heap .ref", "SharedCounter")
    shows(page, "who touched a field", "#selection", "read by main", "read by other")

    page.open(Path("mailbox.html"))
    advance(page, "#monitors", "ownermain entry queuenonewait setreader")
    shows(page, "a wait set", ".monitor", "owner main entry queue none wait set reader")
    shows(page, "a native method has no PC", ".pc", "undefined")
    advance(page, "#monitors", "entry queuereader")
    shows(page, "an entry queue", ".monitor", "owner main entry queue reader wait set none")

    for name in "explored", "replayed", "deadlock":
        page.open(Path(f"{name}.html"))
        shows(page, f"{name}.html opens at the deadlock", "#notices",
              "main waits for a lock that guest holds")
    page.press(HOME)
    holds("which is not there at the start", "Deadlock." not in page.text("#notices"))


def awkward_runs(page: Browser) -> None:
    page.open(Path("awkward.html"))
    page.press(END)
    shows(page, "the program's text stays text", "#strings", "</script><!--<b>é😀")
    shows(page, "the page says what was left out", "#notices", "Steps after the first 50 were left out")


with chromium() as browser:
    for check in frames, going_back, heap, method_area, threads, awkward_runs:
        check(browser)
