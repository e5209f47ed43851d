/** Who is shopping, and until when. */
export interface Session {
  shopper: string;
  expires: number;
}

/** Keeps the session across page loads. */
export class SessionStore {
  constructor(private readonly storage: Storage) {}

  save(session: Session): void {
    this.storage.setItem("session", JSON.stringify(session));
  }

  /** An expired session counts as none. */
  restore(now: number): Session | undefined {
    const session: Session | null = JSON.parse(this.storage.getItem("session") ?? "null");
    return session && session.expires > now ? session : undefined;
  }
}
