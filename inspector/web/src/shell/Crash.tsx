import { Component, type ReactNode } from "react";

import { messageOf } from "../data/source";

/** Shows what went wrong, where React would leave a blank page. */
export class Crash extends Component<{ children: ReactNode }, { reason: string | null }> {
  state = { reason: null };

  static getDerivedStateFromError(error: unknown) {
    return { reason: messageOf(error) };
  }

  render() {
    if (this.state.reason === null) return this.props.children;
    return (
      <p className="empty" role="alert">
        The inspector's page has failed: {this.state.reason} Reload it to go on.
      </p>
    );
  }
}
