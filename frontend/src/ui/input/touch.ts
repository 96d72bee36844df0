/** Whether the main pointer is a finger. */
export const IS_TOUCH = matchMedia("(pointer: coarse)").matches;

export const CLICK = IS_TOUCH ? "Tap" : "Click";
