// Rounds of self-play and learning, in turn. `docs/training.md` tells how to build and use it.

#include <chrono>
#include <filesystem>
#include <future>
#include <memory>
#include <utility>

#include "student.h"
#include "options.h"

constexpr double ROUND_SECONDS = 0.25;

static double now() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

// The make after a file's name.
static Weights first_weights(std::istringstream& make, const Weights& from, uint64_t seed) {
    Dimensions shape = {from.dimensions.is_wide, false, false, 0, 0, from.dimensions.gain};
    if (make.eof()) return from;
    make >> shape.width, make.ignore(), make >> shape.hidden, make.ignore();
    for (std::string word; std::getline(make, word, ':');) {
        if (word != "products" && word != "maps") throw std::runtime_error(word + ": must be products or maps");
        (word == "maps" ? shape.has_move_maps : shape.has_products) = true;
    }
    check(shape);
    return random_weights(shape, from.sigmas, {seed});
}

template <bool IS_WIDE>
struct Run {
    const Options& options;
    Resident teacher;
    Play play;
    Random random;
    Buffer<Lesson<IS_WIDE>> lessons;
    std::vector<std::unique_ptr<Arena<IS_WIDE>>> arenas;
    // For each arena, the steps that fill its share of a round.
    std::vector<double> steps;
    std::vector<std::string> paths;
    std::vector<std::unique_ptr<Student>> students;
    double evaluations = 0, batches = 0;

    Run(const Options& options, const Weights& from) : options(options), teacher(from), random{uint64_t(options["seed"])}, lessons(options["batch"]) {
        play = {{int(options["beam"]), float(options["margin"] * DISC)}, int(options["depth"]), int(options["exact"]), float(options["foresight"])};
        for (size_t index = 1; index < options.files.size(); index++) {
            std::istringstream make(options.files[index]);
            std::getline(make, paths.emplace_back(), ':');
            students.push_back(std::make_unique<Student>(first_weights(make, from, random.next()), lessons.length));
            if (std::filesystem::exists(paths.back())) throw std::runtime_error(paths.back() + ": exists already");
            if (!std::ofstream(paths.back())) throw std::runtime_error(paths.back() + ": cannot be written");
            std::filesystem::remove(paths.back());
        }
        if constexpr (IS_WIDE) {
            add<10>(0.22f), add<12>(0.13f), add<14>(0.2f), add<16>(0.1f), add<18>(0.1f), add<20>(0.25f);
        } else {
            add<8>(1);
        }
    }

    template <int N>
    void add(float share) {
        arenas.push_back(std::make_unique<SizedArena<N>>(share, options["threads"], options["capacity"], random.next()));
        steps.push_back(4);
    }

    void play_round(Network network, double seconds) {
        for (size_t index = 0; index < arenas.size(); index++) {
            double started = now(), count = ceil(steps[index]);
            arenas[index]->play(network, play, count);
            evaluations += count * options["threads"];
            steps[index] = count * std::min(2.0, seconds * arenas[index]->share / (now() - started));
        }
    }

    void learn_round(double progress, double seconds) {
        // The rows are rounded in the last share of the run, which leaves a little time to settle.
        double rounded = (progress - 1 + options["finish"]) / options["finish"] / 0.9;
        for (double end = now() + seconds; now() < end; finish()) {
            float start = 0;
            for (auto& arena : arenas) {
                int first = start * lessons.length, last = std::min(1.0f, start += arena->share) * lessons.length;
                arena->draw(lessons.data + first, last - first, options["recent"], random.next());
            }
            batches++;
            float rate = options["rate"] * (1 - progress) * std::min(1.0, batches / 200), maturity = 1 - pow(MEMORY, batches);
            for (auto& student : students) {
                forward(student->tensors(), lessons.data, lessons.length);
                backward(student->tensors(), lessons.data, lessons.length);
                descend(student->tensors(), {rate, 0.3f * rate, float(options["decay"]), int(rounded * student->shape.sums()), maturity});
            }
        }
        for (auto& student : students) student->take_stock(progress < 1 - options["finish"] ? 0.25f : 1);
    }

    uint64_t positions() const {
        uint64_t count = 0;
        for (auto& arena : arenas) count += arena->positions();
        return count;
    }

    void report(double seconds) {
        printf("seconds=%.0f evaluations=%.3g positions=%.3g samples=%.3g errors:", seconds, evaluations, double(positions()), batches * lessons.length);
        for (auto& student : students) {
            printf(" %.3f/%.3f", student->fitted.error(), student->held_out.error());
            student->fitted = student->held_out = {};
        }
        puts("");
    }

    void play_match(size_t index) const {
        Play quick = play;
        quick.depth = IS_WIDE ? 1 : 4;
        std::vector<std::future<float>> scores;
        for (auto& arena : arenas) {
            auto match = [&] { return arena->match(students[index]->published.network(), teacher.network(), quick, options["games"]); };
            if (options["games"] > 0) scores.push_back(std::async(std::launch::async, match));
        }
        printf("%s against FROM:", paths[index].c_str());
        for (size_t place = 0; place < scores.size(); place++) printf(" %d=%.1f%%", arenas[place]->size, 100 * scores[place].get());
        puts("");
    }

    void train() {
        double length = options["seconds"], spent = 0, learning = options["learning"];
        bool is_pruned = false;
        while (spent < length) {
            double started = now(), progress = spent / length;
            if (progress < 1 - options["finish"]) {
                bool is_teacher = students.empty() || progress < options["handover"];
                play_round((is_teacher ? teacher : students[0]->published).network(), ROUND_SECONDS * (1 - learning));
                // The first games must end before there is anything to learn.
                if (!students.empty() && progress > options["handover"] / 4) learn_round(progress, ROUND_SECONDS * learning);
            } else if (!std::exchange(is_pruned, true)) {
                std::vector<std::future<int>> counts;
                for (auto& student : students) counts.push_back(std::async(std::launch::async, [&] { return student->prune(options["bytes"]); }));
                for (auto& count : counts) printf("pruned_rows=%d\n", count.get());
                continue;
            } else {
                learn_round(progress, std::min(ROUND_SECONDS, length * options["finish"] / 64));
            }
            spent += now() - started;
            auto has_passed = [&](double marks) { return int(marks * spent / length) > int(marks * progress); };
            if (!students.empty() && has_passed(20)) report(spent);
            if (!students.empty() && spent < length && has_passed(options["matches"])) finish(), play_match(0);
        }
    }

    void save() {
        for (size_t index = 0; index < students.size(); index++) {
            students[index]->take_stock(1);
            Bytes file = encode(students[index]->weights());
            std::ofstream stream(paths[index], std::ios::binary);
            if (!stream.write(reinterpret_cast<const char*>(file.data()), file.size()).flush()) throw std::runtime_error(paths[index] + ": cannot be written");
            printf("%s bytes=%zu\n", paths[index].c_str(), file.size());
        }
    }

    void run() {
        train();
        save();
        for (size_t index = 0; index < students.size(); index++) play_match(index);
        if (students.empty()) {
            for (auto& arena : arenas) arena->print();
        }
    }
};

int main(int count, char** words) try {
    setvbuf(stdout, nullptr, _IOLBF, 0);
    Options options(count, words);
    if (options.files.empty() || options.files[0] == "--help") {
        options.print_usage();
        return options.files.empty() ? 2 : 0;
    }
    Weights from = read_weights(options.files[0]);
    from.dimensions.is_wide ? Run<true>(options, from).run() : Run<false>(options, from).run();
} catch (const std::exception& error) {
    fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
