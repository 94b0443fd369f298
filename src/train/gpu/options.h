// The command line.
#pragma once

#include <cstdio>
#include <map>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

constexpr char USAGE[] = R"(Trains Reversi networks by self-play on a GPU.

Usage: flipsix-gpu FROM OUT[:WIDTH:HIDDEN[:products][:maps]]... [NAME=NUMBER]...

FROM plays at first. Each OUT goes on from it, or is a new network of the given make. All learn from the same games,
and the first takes over the play. With no OUT, positions are printed with their labels.
)";

struct Option {
    double value, least, most;
    const char* meaning;
};

struct Options {
    std::map<std::string, Option> numbers = {
        {"seconds", {540, 0.01, 1e7, "The length of the run, without the matches"}},
        {"handover", {0.1, 0, 1, "The share of it in which FROM plays"}},
        {"learning", {0.25, 0.01, 0.99, "The share of each round that is not play"}},
        {"finish", {0.1, 0.01, 0.99, "The last share of the run, which has no play and rounds the rows"}},
        {"recent", {0.5, 0.01, 1, "The share of all positions so far that batches come from"}},
        {"depth", {5, 1, 12, "The depth of the searches"}},
        {"beam", {4, 1, 4, "The moves that a node searches"}},
        {"margin", {3.5, 0.01, 128, "How far behind a move is still searched, in discs on 8x8"}},
        {"exact", {10, 0, 14, "The empty cells from which searches reach the end"}},
        {"foresight", {0.8, 0, 1, "The share of a label that comes from later in the game"}},
        {"rate", {1e-3, 0, 1, "The rows' first learning rate, which falls evenly to 0"}},
        {"decay", {0.07, 0, 10, "The pull of all weights to zero"}},
        {"bytes", {4.2e6, 1e5, 1e9, "The size of a file, which is met by giving up rare rows"}},
        {"batch", {16384, 64, 262144, "The samples of a step"}},
        {"threads", {101376, 1, 1e6, "The games in play on each size"}},
        {"capacity", {4e8, 1e4, 2e9, "The positions that are kept"}},
        {"games", {16384, 0, 1e6, "The games on each size of a match against FROM"}},
        {"matches", {3, 1, 100, "How often such a match is played"}},
        {"seed", {1, 0, 4e9, "Runs with different seeds play different games"}},
    };
    std::vector<std::string> files;

    Options(int count, char** words) {
        for (std::string word : std::vector<std::string>(words + 1, words + count)) {
            size_t sign = word.find('=');
            if (sign == word.npos) {
                files.push_back(word);
                continue;
            }
            auto found = numbers.find(word.substr(0, sign));
            if (found == numbers.end()) throw std::runtime_error(word + ": no such option");
            Option& option = found->second;
            std::istringstream text(word.substr(sign + 1));
            if (!(text >> option.value) || !text.eof() || option.value < option.least || option.value > option.most) {
                throw std::runtime_error(word + ": must be from " + std::to_string(option.least) + " to " + std::to_string(option.most));
            }
        }
    }

    double operator[](const std::string& name) const { return numbers.at(name).value; }

    void print_usage() const {
        puts(USAGE);
        for (auto& [name, option] : numbers) printf("  %-10s %s [%g]\n", name.c_str(), option.meaning, option.value);
    }
};
