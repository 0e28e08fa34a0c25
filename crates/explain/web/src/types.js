// The data in the page, as the Rust side writes it. This file holds no code.

/** @typedef {[file: number, line: number]} Place */

/**
 * @typedef {object} PageData
 * @property {string} title
 * @property {string} settings
 * @property {{name: string, text: string}[]} files
 * @property {FunctionHistory[]} timeline
 * @property {string} inputIr
 * @property {string} optimizedIr
 * @property {string} ptx
 * @property {(Place | null)[]} ptxPlaces
 * @property {LineProfile[]} profile
 * @property {{kernel: string, block_size: number, warpcc: Figures | null, nvcc: Figures | null}[]} figures
 */

/** @typedef {{registers: number, spill_bytes: number, instructions: number, occupancy: number | null}} Figures */
/** @typedef {{symbol: string, name: string, isKernel: boolean, steps: Step[], blocked: Remark[]}} FunctionHistory */
/** @typedef {{pass: string, text: string, place: Place | null, notes: string[], isObstacle: boolean}} Remark */

/**
 * @typedef {object} Step
 * @property {string} pass
 * @property {string} description
 * @property {number} microseconds
 * @property {number} instructions
 * @property {number} pressure
 * @property {Remark[]} remarks
 * @property {string} snapshot A `Snapshot` as JSON, deflated, in base 64.
 */

/**
 * @typedef {object} Snapshot
 * @property {string[]} lines
 * @property {number[]} keys
 * @property {Place[][]} places
 * @property {Record<string, Record<number, string>>} overlays
 * @property {BlockNode[]} blocks In reverse post-order.
 * @property {number} peakLine
 * @property {{variable: string | null, value: string, registers: number, place: Place | null}[]} liveAtPeak
 */

/**
 * @typedef {object} BlockNode
 * @property {string} name
 * @property {number} line
 * @property {number[]} successors
 * @property {number | null} dominator
 * @property {number} loopDepth
 * @property {boolean} isLoopHeader
 * @property {boolean} isDivergent
 * @property {boolean} hasBarrier
 */

/**
 * @typedef {object} LineProfile
 * @property {Place} place
 * @property {number} instructions
 * @property {number} divergentBranches
 * @property {number} sectors
 * @property {number} idealSectors
 * @property {number} bankConflicts
 */

/**
 * One line of a pane.
 * @typedef {object} Row
 * @property {string} text
 * @property {string} gutter
 * @property {Place[]} places
 * @property {string} [kind] A class, such as "added".
 * @property {string} [comment]
 * @property {number} [heat] From 0 to 1.
 * @property {number} [line] Its index in the snapshot.
 */
