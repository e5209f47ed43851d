import type { Session } from "./session";

/** What a shopper fills in before paying. */
export interface CheckoutForm {
  address: string;
  pay: "card" | "invoice" | "gift";
}

/** The number beside the cart icon. */
export class CartBadge {
  constructor(private readonly element: HTMLElement) {}

  show(items: number): void {
    this.element.textContent = items > 99 ? "99+" : String(items);
    this.element.hidden = items === 0;
  }
}

/** Returns what stops the order from being placed. */
export function problems(form: CheckoutForm, session?: Session): string[] {
  const found = form.address.trim() ? [] : ["Enter an address."];
  return form.pay === "invoice" && !session ? [...found, "Sign in to pay by invoice."] : found;
}
