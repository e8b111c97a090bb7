export type { Detector, DetectorData } from './detectors/detector.js';
export { personalData } from './detectors/personal-data.js';
export { secrets } from './detectors/secrets.js';
