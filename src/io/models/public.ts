export { loadModel, saveModel } from './data-file.ts';
