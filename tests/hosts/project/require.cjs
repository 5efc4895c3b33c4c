const tensorprep = require('tensorprep');

import('./check.mjs').then(({ check }) => console.log(check(tensorprep)));
