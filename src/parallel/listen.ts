import { serve } from './serve.ts';
import { tasks } from './tasks.ts';

/** Makes the web worker that this runs in one of a pool's. */
export function listen(): void {
  const handle = serve(tasks, (reply) => self.postMessage(reply));
  self.onmessage = ({ data }) => handle(data);
  self.onmessageerror = () => {
    throw new Error('its input could not be read');
  };
}
