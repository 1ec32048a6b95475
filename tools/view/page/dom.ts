// Nothing here or elsewhere parses HTML, so whatever a source says stays text.

export function byId<Kind extends HTMLElement>(id: string, kind: new () => Kind): Kind {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${kind.name} called ${id}`);
  return found;
}

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** A name that may be cut short. */
export function nameTag(name: string): HTMLElement {
  return make("span", { className: "name", title: name }, name);
}

export function swatch(colour: string): HTMLElement {
  const element = make("span", { className: "swatch" });
  element.style.background = colour;
  return element;
}

/** A row of buttons, of which one is down. Gives the function that shows which. */
export function segments<Value extends string>(id: string, onChoice: (value: Value) => void): (value: Value) => void {
  const buttons = [...byId(id, HTMLElement).querySelectorAll("button")];
  for (const button of buttons) {
    button.addEventListener("click", (event) => {
      // After a click with the mouse, Space is for flying.
      if (event.detail > 0) button.blur();
      onChoice(button.value as Value);
    });
  }
  return (value) => {
    for (const button of buttons) button.ariaPressed = String(button.value === value);
  };
}

/** Leaves a field alone while somebody types in it. */
export function showValue(field: HTMLInputElement, value: string): void {
  if (document.activeElement !== field) field.value = value;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
