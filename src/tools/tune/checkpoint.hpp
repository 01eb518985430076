// A search between two generations, as a file. docs/tuning.md describes the format.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <formic/tune.hpp>

#include "save/parcels.hpp"
#include "tools/tune/genome.hpp"

namespace formic::tuning {

struct Checkpoint {
    std::uint64_t subject = 0;  ///< What `fingerprint` gave.
    TuneSettings settings;
    std::vector<Generation> history;
    Point winner;
    std::vector<double> memory;  ///< The search's, end to end.

    template <class Archive>
    void fields(Archive& archive) {
        archive(subject, settings.method, settings.seed, settings.generations, settings.population,
                settings.seeds, settings.spread, settings.crossover, settings.mutation, settings.elites);
        std::vector<Row> rows(history.begin(), history.end());
        archive(rows, winner, memory);
        history.assign(rows.begin(), rows.end());
    }

private:
    struct Row : Generation {
        Row(const Generation& generation = {}) : Generation(generation) {}
        template <class Archive>
        void fields(Archive& archive) {
            archive(number, best_so_far, best, median, failed);
        }
    };
};

/// Of the texts behind the programs, wherever their files are; of `more` texts; and of the parts' names.
std::uint64_t fingerprint(std::span<const Program> programs, std::span<const std::string> more,
                          std::span<const TunedPart> parts);

/// All the bytes of a regular file.
/// Of a file that is not of this kind, it gives only the start.
Result<std::string> read_bytes(const std::string& path, const runtime::FileKind& kind);

Error damaged_checkpoint(const std::string& path);
Status write_checkpoint(const std::string& path, Checkpoint checkpoint);
/// `fresh` is the search before it has begun. A checkpoint of any other is refused.
Result<Checkpoint> resume_checkpoint(const std::string& path, const Checkpoint& fresh);
/// Fails unless the search `fresh` may write there. True if what is there could be resumed, and has progress
/// that `fresh` will not make again.
Result<bool> check_replaceable(const std::string& path, const Checkpoint& fresh);

}  // namespace formic::tuning
