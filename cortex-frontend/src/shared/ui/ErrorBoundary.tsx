import { Component, type ReactNode } from "react";
import { Failure } from "./Placeholders";

interface ErrorBoundaryProps {
  /** Shown in place of the usual apology. */
  fallback?: ReactNode;
  children: ReactNode;
}

/** Catches rendering faults, and pages whose code was replaced by an upgrade before they loaded. */
export class ErrorBoundary extends Component<ErrorBoundaryProps, { error?: Error }> {
  state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error) {
    return { error };
  }

  render() {
    const { error } = this.state;
    if (!error) return this.props.children;
    if (this.props.fallback) return this.props.fallback;
    return (
      <Failure title="This page stopped working" error={error} retry={() => location.reload()} />
    );
  }
}
