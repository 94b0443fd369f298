// Drives the engine with Sabaki's GTP client: node sabaki.js ENGINE
const assert = require('node:assert/strict')
const {Command, ControllerStateTracker} = require('@sabaki/gtp')

const tracker = ControllerStateTracker.fromController(process.argv[2], ['--movetime', '10'])
const send = line => tracker.queueCommand(Command.fromString(line))

async function ask(line) {
  const {error, content} = await send(line)
  assert(!error, `${line}: ${content}`)
  return content
}

/** The `play` commands for these moves, where Black starts and nobody passes. */
function history(moves) {
  return moves.split(' ').map((move, at) => ({name: 'play', args: ['BW'[at % 2], move]}))
}

async function checkFraming() {
  assert.deepEqual(await send('7 name'), {id: 7, content: 'flipsix', error: false})
  assert.deepEqual(await send('8 nonsense'), {id: 8, content: 'unknown command', error: true})
  assert.deepEqual(await send('play b a1'), {id: null, content: 'illegal move', error: true})
  assert(await tracker.knowsCommand('genmove'))
  assert.equal((await ask('showboard')).trim().split('\n').length, 9)
}

async function checkSync() {
  await tracker.sync({komi: 0, boardsize: [8, 8], history: history('F5 D6 C3 D3 C4')})
  assert.match(await ask('status'), /turn=white black=6 white=3/)
  // A shorter history makes the tracker send `undo`.
  await tracker.sync({history: history('F5 D6 C3 D3')})
  assert.match(await ask('status'), /turn=black black=4 white=4/)
  await assert.rejects(tracker.sync({history: history('F5 F5')}))
}

async function checkTimedGame() {
  const timeSettings = {mainTime: 60, byoyomiTime: 0, byoyomiStones: 0}
  await tracker.sync({boardsize: [6, 6], timeSettings, history: []})
  for (let ply = 0, passes = 0; passes < 2; ply++) {
    assert(ply < 70, 'the game does not end')
    passes = (await ask(`genmove ${'BW'[ply % 2]}`)).toLowerCase() === 'pass' ? passes + 1 : 0
  }
  assert.match(await ask('final_score'), /^([BW]\+\d+|0)$/)
}

async function main() {
  try {
    await checkFraming()
    await checkSync()
    await checkTimedGame()
  } finally {
    await tracker.controller.stop()
  }
  console.log('Sabaki: framing, state sync and a timed game are right')
}

main()
