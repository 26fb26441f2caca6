import { forestFor, race } from '../race.mjs';

export default () => race('Extra Trees', forestFor('extra-trees', 2e7), ['scikit-learn', 'oneDAL']);
