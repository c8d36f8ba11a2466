import { Component, type ReactNode } from "react";
import { Failure } from "@/ui/Placeholders";

/** Catches rendering faults, and pages whose code was replaced by an upgrade before they loaded. */
export class ErrorBoundary extends Component<{ children: ReactNode }, { error?: Error }> {
  state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error) {
    return { error };
  }

  render() {
    const { error } = this.state;
    if (!error) return this.props.children;
    return (
      <Failure title="This page stopped working" error={error} retry={() => location.reload()} />
    );
  }
}
