// Imports a file as its text, as the bundlers do with `.py` files.
module.exports = {
  process: text => ({ code: `module.exports = ${JSON.stringify(text)};` })
};
