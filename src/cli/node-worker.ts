import '../parallel/node-worker.ts';
