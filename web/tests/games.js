// The games that the browser tests open.

export const MARKUP = "<img src=x onerror=alert(1)></script>";
/** White's last move, f5, loses every disc. */
export const WIPEOUT = `(;GM[2]PB[${MARKUP}]PW[Bob];B[e6]C[${MARKUP}];W[f4];B[e3];W[f6];B[g5];W[d6];B[e7];W[f5];B[c5])`;
/** Black has an open four, and the game is level once White has blocked it. */
export const FOUR = "J9 K9 K10 J10 J11 I10 I12 J12 L8";
export const SIX = `${FOUR} G0 I0 J13 J14`;
export const SHORT = "(;GM[2]PB[Ann]PW[Zoë]RE[B+4];B[f5];W[d6];B[c3])";
export const CLUB = [SHORT, "(;GM[2];B[a1])", WIPEOUT].join("\n");

/** A whole game without a pass, from its fifth move on. */
const REST =
  "c4 f4 e6 f6 g4 f3 e3 e2 g3 h3 h5 f2 f1 e1 d1 c2 d2 c6 g5 c5 g6 h6 e7 e8 b4 c1 b5 g1 h7 h2 d7 d8 g7 f7 f8 b3 c7 " +
  "h8 h4 g8 h1 g2 a3 b2 b1 b6 a6 a5 a4 a1 a2 a7 b7 b8 c8 a8";
const rest = REST.split(" ").map((move, at) => `;${"BW"[at % 2]}[${move}]`);
/** That game with comments, marks and a variation. */
export const ANNOTATED =
  "(;GM[2]PB[Ann Lee]PW[Bob Ito]EV[Club championship]DT[2026-03-14];B[f5];W[d6];B[c3]C[The Tiger comes next.]" +
  `AR[dc:de]CR[ff](;W[d3]${rest.join("")})(;W[f4]C[Rarely played.];B[f6]))`;
