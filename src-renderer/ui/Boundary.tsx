import { Component, type ReactNode } from 'react';
import { messageOf } from '../../src-shared/user-error.ts';
import { Failure } from './Empty.tsx';

/** Keeps a fault in one screen from blanking the window, and with it the controls of a running crawl. */
export class Boundary extends Component<{ children: ReactNode }, { message: string | null }> {
  override state = { message: null };

  static getDerivedStateFromError(error: unknown) {
    return { message: messageOf(error) };
  }

  override render() {
    const { message } = this.state;
    return message === null ? this.props.children : <Failure message={message} />;
  }
}
