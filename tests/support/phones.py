"""Touch input for an `EditorPage`, and a check of its controls on the screens of phones."""

_SCREENS = [(844, 390), (667, 375), (568, 320), (360, 700), (320, 568)]

# The side panels scroll up and down, so only their width is checked.
_FIND_BROKEN = """() =>
    [...document.querySelectorAll(".editor :is(button, a, input, dt, dd, .count)")]
    .filter(control => control.checkVisibility())
    .filter(control => {
        const {left, right, top, bottom} = control.getBoundingClientRect();
        const area = control.closest(".stage, .panels, .actions") ?? control.closest(".editor");
        const frame = area.getBoundingClientRect();
        const isCut = left < frame.left || right > Math.min(frame.right, innerWidth)
            || (!control.closest(".panels") && (top < frame.top || bottom > frame.bottom));
        const text = document.createRange();
        text.selectNodeContents(control);
        const isWrapped = control.matches("dd") && text.getClientRects().length > 1;
        return isCut || isWrapped || control.scrollWidth > control.clientWidth + 1;
    })
    .map(control => control.ariaLabel ?? control.textContent)"""


def broken_controls(editor):
    """The controls that are cut off, overflow or wrap a number, on any of the screens.

    The page is left at the smallest screen.
    """
    broken = []
    for width, height in _SCREENS:
        editor.page.set_viewport_size({"width": width, "height": height})
        editor.next_frame()
        broken += [(width, name) for name in editor.page.evaluate(_FIND_BROKEN)]
    return broken


def touch(editor, *paths):
    """Moves one finger along each path of screen points."""
    session = editor.page.context.new_cdp_session(editor.page)
    for step, points in enumerate(zip(*paths, strict=True)):
        fingers = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(points)]
        kind = "touchMove" if step else "touchStart"
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
