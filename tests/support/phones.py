"""Fingers, and the screens of phones, for an `EditorPage`."""

_SCREENS = [(844, 390), (667, 375), (568, 320), (360, 700), (320, 568)]

# The side panels scroll up and down, so only their width is held to.
_BROKEN = """() => [...document.querySelectorAll(".editor :is(button, a, input, dt, dd, .count)")]
    .filter(own => own.checkVisibility())
    .filter(own => {
        const {left, right, top, bottom} = own.getBoundingClientRect();
        const frame = (own.closest(".stage, .panels, .actions") ?? own.closest(".editor"))
            .getBoundingClientRect();
        const isCut = left < frame.left || right > Math.min(frame.right, innerWidth)
            || (!own.closest(".panels") && (top < frame.top || bottom > frame.bottom));
        const text = document.createRange();
        text.selectNodeContents(own);
        const isWrapped = own.matches("dd") && text.getClientRects().length > 1;
        return isCut || isWrapped || own.scrollWidth > own.clientWidth + 1;
    })
    .map(own => own.ariaLabel ?? own.textContent)"""


def broken_controls(editor):
    """Those that are cut off, overflow or break a figure, on any screen. It ends on the least."""
    broken = []
    for width, height in _SCREENS:
        editor.page.set_viewport_size({"width": width, "height": height})
        editor.next_frame()
        broken += [(width, name) for name in editor.page.evaluate(_BROKEN)]
    return broken


def touch(editor, *paths):
    """One finger for each path of screen points."""
    session = editor.page.context.new_cdp_session(editor.page)
    for step, points in enumerate(zip(*paths, strict=True)):
        fingers = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(points)]
        kind = "touchMove" if step else "touchStart"
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
