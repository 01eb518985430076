#include "tools/tune/checkpoint.hpp"

#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>

#include <fmt/core.h>
#include <xxhash.h>

#include "base/output_file.hpp"
#include "program/program_data.hpp"
#include "save/bytes.hpp"
#include "tools/tune/settings.hpp"

namespace formic::tuning {
namespace {

using runtime::ParcelHead;

constexpr runtime::FileKind checkpoint_file{"FORMICTN", "checkpoint", 1};

std::uint64_t hash_of(std::string_view text) {
    return XXH3_64bits(text.data(), text.size());
}

Result<Checkpoint> read_checkpoint(const std::string& path) {
    const auto bytes = read_bytes(path, checkpoint_file);
    if (!bytes) return bytes.error();
    if (const auto objection = runtime::objection_to(*bytes, checkpoint_file))
        return error_in(path, *objection);
    const std::string_view parcel = std::string_view(*bytes).substr(runtime::signature_bytes);
    const auto head = parcel.size() >= sizeof(ParcelHead) ? ParcelHead::read(parcel) : std::nullopt;
    const auto body = head ? head->unpack(parcel.substr(sizeof(ParcelHead))) : std::nullopt;
    Checkpoint checkpoint;
    if (!body || !runtime::decode(*body, checkpoint) || checkpoint.history.empty() ||
        checkpoint.settings.method > TuneMethod::Genetic)
        return damaged_checkpoint(path);
    return checkpoint;
}

// `generations` and `unseen_seeds` may differ, since the course of a search does not depend on them.
std::optional<std::string> other_setting(TuneSettings was, const TuneSettings& now) {
    was.generations = now.generations;
    was.unseen_seeds = now.unseen_seeds;
    const auto differ = [](std::string_view name, auto old, auto given) {
        return fmt::format("the checkpoint's search has '{}: {}', but this one has {}", name, old, given);
    };
    const auto method = [](const TuneSettings& of) {
        return method_names[static_cast<std::size_t>(of.method)];
    };
    if (was.method != now.method) return differ("method", method(was), method(now));
    if (was.seed != now.seed) return differ("seed", was.seed, now.seed);
    for (const NamedSetting& setting : named_settings) {
        if (value_of(setting, was) != value_of(setting, now))
            return differ(setting.name, value_of(setting, was), value_of(setting, now));
    }
    return std::nullopt;
}

bool fits(const std::vector<double>& numbers, const std::vector<double>& fresh) {
    return numbers.size() == fresh.size() && all_finite(numbers);
}

}  // namespace

Error damaged_checkpoint(const std::string& path) {
    return error_in(path, "the checkpoint is damaged");
}

std::uint64_t fingerprint(std::span<const Program> programs, std::span<const std::string> more,
                          std::span<const TunedPart> parts) {
    std::set<std::uint64_t> texts;
    for (const Program& program : programs) {
        for (const auto& file : runtime::ProgramData::of(program).origin.files)
            texts.insert(hash_of(file.source->text()));
    }
    for (const std::string& text : more) texts.insert(hash_of(text));
    runtime::ByteWriter all;
    for (const std::uint64_t text : texts) all(text);
    for (const TunedPart& part : parts) all(part.name);
    return hash_of(all.bytes);
}

Result<std::string> read_bytes(const std::string& path, const runtime::FileKind& kind) {
    if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored))
        return error_in(path, "there is no such file");
    std::ifstream file(path, std::ios::binary);
    if (!file) return file_failure(path, "read");
    std::string start(runtime::signature_bytes, '\0');
    start.resize(static_cast<std::size_t>(file.rdbuf()->sgetn(start.data(), std::ssize(start))));
    std::ostringstream bytes(start, std::ios::ate);
    if (!runtime::objection_to(start, kind)) bytes << file.rdbuf();
    return bytes.str();
}

Status write_checkpoint(const std::string& path, Checkpoint checkpoint) {
    std::string bytes = runtime::signature_of(checkpoint_file);
    runtime::ByteWriter body;
    checkpoint.fields(body);
    const Status packed =
        runtime::Packer().add(bytes, ParcelHead::Kind::World, checkpoint.history.size() - 1, body.bytes);
    return packed ? write_file(path, bytes) : packed;
}

Result<Checkpoint> resume_checkpoint(const std::string& path, const Checkpoint& fresh) {
    Result<Checkpoint> found = read_checkpoint(path);
    if (!found) return found;
    if (found->subject != fresh.subject)
        return error_in(path,
                        "the checkpoint is of another search: its files, or the values to tune, differ");
    if (const auto difference = other_setting(found->settings, fresh.settings))
        return error_in(path, *difference);
    if (!fits(found->winner, fresh.winner) || !fits(found->memory, fresh.memory))
        return damaged_checkpoint(path);
    if (const std::size_t done = found->history.size() - 1; done > fresh.settings.generations) {
        return error_in(
            path, fmt::format("the checkpoint is at generation {}, which is past the last one, {}", done,
                              fresh.settings.generations));
    }
    found->settings = fresh.settings;
    return found;
}

Result<bool> check_replaceable(const std::string& path, const Checkpoint& fresh) {
    if (std::error_code ignored; !std::filesystem::exists(path, ignored)) return false;
    const Result<Checkpoint> found = read_checkpoint(path);
    if (!found) return error_in(path, found.error().diagnostics().front().text + "; it is left as it is");
    const std::size_t done = found->history.size() - 1;
    if (done == 0) return false;
    if (done >= found->settings.generations) {
        return found->subject == fresh.subject &&
               (done > fresh.settings.generations || other_setting(found->settings, fresh.settings));
    }
    return error_in(path, fmt::format("a search stopped here after generation {} of {}; resume it, or delete "
                                      "this file to start again",
                                      done, found->settings.generations));
}

}  // namespace formic::tuning
