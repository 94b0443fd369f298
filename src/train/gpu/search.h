// A selective alpha-beta search that takes one step at a time. Each step is one evaluation, so the threads of a warp
// stay together however their trees differ.
#pragma once

#include "network.h"

// Only so many of a node's moves are searched, by their evaluations.
constexpr int MAX_BEAM = 4, MAX_DEPTH = 14;

struct Pruning {
    int beam;
    // How far outside the window an evaluation must be to stand for a search.
    float margin;
};

template <int N>
struct Search {
    struct Node {
        Board<N> board;
        // The moves that are not yet evaluated.
        Cells<N> pending;
        float alpha, beta, best, scores[MAX_BEAM];
        // `sign` makes its score its parent's: it is 1 after a pass.
        int cells[MAX_BEAM], count, next, depth, sign, best_cell;

        INLINE void begin(int plies, float lower, float upper) { depth = plies, alpha = lower, beta = upper, best = -INFINITY, count = next = 0; }

        INLINE void rank(int cell, float score, int beam) {
            int place = count;
            for (; place > 0 && scores[place - 1] < score; place--) {
                if (place < beam) scores[place] = scores[place - 1], cells[place] = cells[place - 1];
            }
            if (place < beam) scores[place] = score, cells[place] = cell;
            count = min(count + 1, beam);
        }

        INLINE void note(int cell, float score) {
            if (score > best) best = score, best_cell = cell;
        }
    };

    struct Step {
        bool is_at_root, is_finished;
        int cell, flips;
        float score;
    };

    Node nodes[MAX_DEPTH];
    int top;

    // Sets up the node after a move and any pass, unless the game is over.
    static OUTLINE bool enter(Node& node, const Board<N>& before, int cell) {
        Board<N> board = before.after(cell);
        ROLLED for (int sign = -1; sign <= 1; sign += 2, board = board.swapped()) {
            Cells<N> moves = board.moves();
            node.board = board, node.pending = moves, node.sign = sign;
            if (!moves.is_none()) return true;
        }
        return false;
    }

    INLINE Step step(const Network& network, Pruning pruning) {
        Node& node = nodes[top];
        Cells<N> pending = node.pending;
        Step step = {top == 0, false, pending.first()};
        node.pending = pending = pending & ~Cells<N>::single(step.cell);
        bool is_last = pending.is_none();
        Board<N> before = node.board, board = before.after(step.cell), moves = {board.moves(), board.swapped().moves()};
        step.flips = before.other.count() - board.own.count();
        bool passes = moves.own.is_none();
        if (passes) board = board.swapped(), moves = moves.swapped();
        float score = moves.own.is_none() ? board.final_score() : network.score(inputs_of(board, moves));
        step.score = score = passes ? score : -score;
        node.rank(step.cell, score, pruning.beam);
        float margin = node.depth > 1 ? pruning.margin : 0;
        if (score - margin >= node.beta) {
            node.note(step.cell, score - margin);
        } else if (!is_last) {
            return step;
        } else if (node.depth == 1 || node.scores[0] + margin <= node.alpha) {
            node.note(node.cells[0], node.scores[0] + margin);
            node.count = 0;
        }
        step.is_finished = !advance(pruning);
        return step;
    }

    // Goes to the next node whose moves must be evaluated, if the search has one.
    INLINE bool advance(Pruning pruning) {
        while (true) {
            Node& node = nodes[top];
            float alpha = fmaxf(node.alpha, node.best);
            if (alpha < node.beta && node.next < node.count && node.scores[node.next] + pruning.margin > alpha) {
                int place = node.next++;
                Node& child = nodes[top + 1];
                if (enter(child, node.board, node.cells[place])) {
                    child.begin(node.depth - 1, child.sign > 0 ? alpha : -node.beta, child.sign > 0 ? node.beta : -alpha);
                    top++;
                    return true;
                }
                node.note(node.cells[place], node.scores[place]);
            } else if (top > 0) {
                Node& parent = nodes[--top];
                parent.note(parent.cells[parent.next - 1], node.sign * node.best);
            } else {
                return false;
            }
        }
    }
};
