#include "record/player.hpp"

#include <algorithm>
#include <limits>
#include <map>

#include <fmt/core.h>

#include "base/platform/float_mode.hpp"
#include "record/comparison.hpp"
#include "record/explainer.hpp"
#include "record/host_playback.hpp"
#include "record/recorded_programs.hpp"
#include "record/recording_file.hpp"
#include "record/world_digester.hpp"
#include "runtime/world/internals.hpp"
#include "save/rebuild.hpp"
#include "save/saved_reports.hpp"

namespace formic {

using replay::RecordingFile;

class replay::Player {
public:
    Player(std::shared_ptr<const RecordingFile> source, std::span<const Program> replacements,
           std::shared_ptr<RecordedPrograms> programs)
        : recording(std::move(source)),
          parcels_(recording->parcels()),
          replacements_(replacements.begin(), replacements.end()),
          programs_(std::move(programs)) {}

    static Replay wrap(std::unique_ptr<Player> player) { return Replay(std::move(player)); }

    /// Starts from a keyframe, in a new world.
    Status jump_to(std::size_t index) {
        auto keyframe = read_keyframe(index);
        if (!keyframe) return keyframe.error();
        World fresh;
        if (recording->has_large_blocks_only()) runtime::simulation_of(fresh).use_large_blocks_only();
        runtime::Explainer::of(runtime::simulation_of(fresh))
            .follow(runtime::Explainer::of(runtime::simulation_of(world)).followed());
        fresh.set_tracing(runtime::simulation_of(world).context().tracing);
        std::vector<Program> recorded;
        std::optional<Difference> outlined;
        for (std::size_t i = 0; i < keyframe->behaviors.size(); ++i) {
            const auto program = compile(*keyframe, i, outlined);
            if (!program) return program.error();
            const Program* const other = replacement_of(program->name());
            const auto population = fresh.add(other != nullptr ? *other : *program);
            if (!population) return population.error();
            playback_.bind(*population, keyframe->behaviors[i].bound);
            recorded.push_back(*program);
        }
        if (Status loaded = load(fresh, std::move(keyframe->world)); !loaded) return loaded;
        world = std::move(fresh);
        recorded_ = std::move(recorded);
        outlined_ = std::move(outlined);
        last_digest_ = {};
        next_ = index + 1;
        return {};
    }

    /// A behaviour may have been added in any jump.
    Status check_replacements() const {
        std::vector<Program> unknown = replacements_;
        for (const RecordingFile::Parcel& parcel : parcels_) {
            if (unknown.empty() || parcel.head.kind != RecordingFile::Kind::Jump) continue;
            const auto keyframe = recording->read<runtime::Keyframe>(parcel);
            if (!keyframe) return keyframe.error();
            for (const runtime::SavedPopulation& saved : keyframe->world.populations)
                std::erase_if(unknown, [&](const Program& program) {
                    return program.name() == saved.description.name;
                });
        }
        if (unknown.empty()) return {};
        return error_at(runtime::ProgramData::of(unknown[0]).where,
                        fmt::format("the recording has no behaviour called '{}'", unknown[0].name()));
    }

    [[nodiscard]] bool finished() const {
        return std::all_of(parcels_.begin() + static_cast<std::ptrdiff_t>(next_), parcels_.end(),
                           [](const RecordingFile::Parcel& parcel) { return parcel.follows(); });
    }

    Status step() {
        if (difference && !goes_on()) return verdict();
        if (finished()) return error_in(recording->path(), "the recording has ended");
        const bool differed = difference.has_value();
        for (bool ticked = false; !ticked && !finished() && difference.has_value() == differed;) {
            ticked = parcels_[next_].head.kind == RecordingFile::Kind::Tick;
            if (Status played = play_next(true); !played) return played;
        }
        if (difference && !goes_on()) return verdict();
        if (Status passed = pass_keyframes(); !passed) return passed;
        return differed ? Status() : verdict();
    }

    Status seek(std::uint64_t tick) {
        auto found =
            std::find_if(parcels_.rbegin(), parcels_.rend(), [&](const RecordingFile::Parcel& parcel) {
                return parcel.head.tick == tick && parcel.head.kind == RecordingFile::Kind::Tick;
            });
        if (found == parcels_.rend())
            found =
                std::find_if(parcels_.rbegin(), parcels_.rend(), [&](const RecordingFile::Parcel& parcel) {
                    return parcel.head.tick == tick && parcel.head.kind == RecordingFile::Kind::Jump;
                });
        if (found == parcels_.rend())
            return error_in(recording->path(),
                            fmt::format("the recording has no tick {}; it goes from {} to {}", tick,
                                        ticks().first, ticks().second));
        const auto target = static_cast<std::size_t>(parcels_.rend() - found) - 1;
        if (goes_on()) return view(target);
        // A keyframe on the way has what the recorded behaviours made of it.
        if (!replacements_.empty()) return play(0, target, true);
        // Comparing takes longer than a tick, and if the last is as recorded, the others do not matter.
        if (play(keyframe_before(target), target, false)) return {};
        return play(keyframe_before(target), target, true);
    }

    [[nodiscard]] std::pair<std::uint64_t, std::uint64_t> ticks() const {
        const auto [first, last] =
            std::minmax_element(parcels_.begin(), parcels_.end(),
                                [](const auto& a, const auto& b) { return a.head.tick < b.head.tick; });
        return {first->head.tick, last->head.tick};
    }

    std::shared_ptr<const RecordingFile> recording;
    World world;
    std::optional<Difference> difference;

private:
    static constexpr std::uint32_t all_rows = std::numeric_limits<std::uint32_t>::max();

    /// An earlier release may have computed other results, so a difference does not end its recording.
    [[nodiscard]] bool goes_on() const {
        return recording->is_from_earlier_release() && replacements_.empty();
    }
    /// Hashes mean nothing across versions of a behaviour, or of Formic.
    [[nodiscard]] bool compares_by_name() const {
        return recording->is_from_earlier_release() || !replacements_.empty();
    }
    [[nodiscard]] Status verdict() const {
        return difference ? error_in(recording->path(), difference->text) : Status();
    }

    [[nodiscard]] const Program* replacement_of(std::string_view name) const {
        const auto found = std::ranges::find(replacements_, name, &Program::name);
        return found != replacements_.end() ? &*found : nullptr;
    }

    Result<runtime::Keyframe> read_keyframe(std::size_t index) const {
        auto keyframe = recording->read<runtime::Keyframe>(parcels_[index]);
        if (keyframe && (!restore_dead_rows(keyframe->world) || !keyframe->world.is_sound() ||
                         keyframe->world.populations.size() != keyframe->behaviors.size()))
            return recording->damaged_at(parcels_[index].head.tick);
        return keyframe;
    }

    Result<Program> compile(runtime::Keyframe& keyframe, std::size_t index,
                            std::optional<Difference>& outlined) {
        runtime::SavedPopulation& saved = keyframe.world.populations[index];
        const std::string& name = saved.description.name;
        auto program = programs_->compile(keyframe.behaviors[index].source);
        if (program && program->name() != name) return recording->damaged_at(keyframe.world.ticks);
        if (program || !recording->is_from_earlier_release()) return program;
        auto outline = programs_->outline(saved.description);
        if (!outline) return program;
        for (runtime::SavedVariable& variable : saved.variables)
            variable.is_set = true;  // It has no defaults.
        if (outlined || replacement_of(name) != nullptr) return outline;
        const Diagnostic& why = program.error().diagnostics().front();
        outlined = Difference{.behavior = name,
                              .text = fmt::format("'{}' cannot run, as it does not compile: {}:{}: {}", name,
                                                  why.file, why.line, why.text)};
        return outline;
    }

    Status load(World& into, runtime::SavedWorld saved) const {
        const auto loaded = runtime::load_keyframe(runtime::simulation_of(into), std::move(saved));
        return loaded ? Status() : error_in(recording->path(), loaded.error().diagnostics().front().text);
    }

    [[nodiscard]] std::size_t keyframe_before(std::size_t index) const {
        while (!parcels_[index].is_keyframe()) --index;
        return index;
    }

    /// From a keyframe up to a parcel, or to a difference.
    Status play(std::size_t keyframe, std::size_t target, bool compares_all) {
        difference.reset();
        Status status = jump_to(keyframe);
        while (status && !difference && next_ <= target) status = play_next(compares_all || next_ == target);
        return status ? verdict() : status;
    }

    /// A seek that no difference stops.
    Status view(std::size_t target) {
        const std::size_t keyframe = keyframe_before(target);
        if (Status same = play(keyframe, target, true); !difference) return same;

        // A keyframe lacks what its release did not save, such as a script's locals. A longer run has that.
        std::size_t jump = keyframe;
        while (parcels_[jump].head.kind != RecordingFile::Kind::Jump) --jump;
        if (jump != keyframe && (!partings_.contains(jump) || target < partings_[jump])) {
            if (play(jump, target, true)) return {};
            partings_[jump] = next_ - 1;
            play(keyframe, target, true);
        }
        Status status;
        while (status && next_ <= target) status = play_next(true);

        const auto is_next = [&](bool (*test)(const RecordingFile::Parcel&)) {
            return next_ < parcels_.size() && test(parcels_[next_]);
        };
        const bool at_keyframe =
            is_next([](const RecordingFile::Parcel& parcel) { return parcel.follows(); });
        if (status && is_next([](const RecordingFile::Parcel& parcel) {
                return parcel.head.kind == RecordingFile::Kind::Acts;
            }))
            status = play_next(true);
        if (status) status = pass_keyframes();
        // The world is then the recorded one, and only a trace or an explanation would be of the run.
        runtime::Simulation& simulation = runtime::simulation_of(world);
        if (!status || (at_keyframe && !outlined_ && !simulation.context().tracing &&
                        runtime::Explainer::of(simulation).followed() == Agent{}))
            difference.reset();
        return status;
    }

    Status pass_keyframes() {
        Status status;
        while (status && next_ < parcels_.size() && parcels_[next_].follows()) status = play_next(true);
        return status;
    }

    /// A world that has parted from the recording takes the keyframe's place, and keeps its tick's reports.
    Status pass_keyframe() {
        const std::size_t index = next_++;
        last_digest_ = {};
        if (!difference)
            return compares_by_name() ? recording->check(parcels_[index]) : compare_with_keyframe(index);
        if (!goes_on()) return {};
        auto keyframe = read_keyframe(index);
        if (!keyframe) return keyframe.error();
        if (keyframe->behaviors.size() != recorded_.size())
            return recording->damaged_at(parcels_[index].head.tick);
        std::optional<Difference> outlined;
        for (std::size_t i = 0; i < recorded_.size(); ++i) {
            const auto program = compile(*keyframe, i, outlined);
            if (!program || *program != recorded_[i]) return recording->damaged_at(parcels_[index].head.tick);
        }
        return load(world, std::move(keyframe->world));
    }

    /// Fails for a damaged file. A `difference` is only noted.
    Status compare_with_keyframe(std::size_t index) {
        const auto keyframe = recording->read<runtime::Keyframe>(parcels_[index]);
        if (!keyframe) return keyframe.error();
        std::optional<Difference> found = compare_hash(world, keyframe->hash);
        if (!found) return {};
        Player original(recording, {}, programs_);
        if (Status loaded = original.jump_to(index); !loaded) return loaded;
        note(compare_all_rows(original).value_or(*found), parcels_[index]);
        return {};
    }

    /// Gives only a difference that names an agent.
    std::optional<Difference> compare_all_rows(Player& original) {
        runtime::WorldDigester digester(runtime::simulation_of(original.world), {all_rows});
        std::optional<Difference> found =
            replay::compare(world, digester.take(), original.recorded_, {compares_by_name()});
        return found && found->agent != Agent{} ? found : std::nullopt;
    }

    /// Fails for a damaged file. A `difference` is only noted.
    Status play_next(bool compares) {
        const RecordingFile::Parcel& parcel = parcels_[next_];
        if (parcel.head.kind == RecordingFile::Kind::Jump) return jump_to(next_);
        if (parcel.follows()) return pass_keyframe();
        auto passage = recording->read<runtime::Passage>(parcel);
        if (!passage) return passage.error();
        ++next_;
        passage->outcome.against(last_digest_);
        last_digest_ = std::move(passage->outcome);
        std::optional<Difference> found = playback_.perform(passage->acts);
        if (outlined_) found = outlined_;
        if (!difference && !found && compares) found = compare_outcome(parcel, passage->output);
        if (!difference && found) note(std::move(*found), parcel);
        if (difference && goes_on()) adopt_variables(world, last_digest_);
        return {};
    }

    std::optional<Difference> compare_outcome(const RecordingFile::Parcel& parcel,
                                              const runtime::Output& output) {
        std::optional<Difference> found = replay::compare(
            world, last_digest_, recorded_, {compares_by_name(), recording->digests_whole_columns()});
        if (found) {
            if (found->agent != Agent{}) return found;
            if (auto exact = compare_with_rerun(parcel)) return exact;
            look_ahead_for_agent(*found);
            return found;
        }
        if (!recording->has_output()) return std::nullopt;
        found = replay::compare(world, output_of(parcel, last_digest_.detailed_rows), output);
        if (!found || found->agent != Agent{}) return found;
        return compare_with_rerun(parcel).value_or(*found);
    }

    /// Of the parcel that has just been played.
    runtime::Output output_of(const RecordingFile::Parcel& parcel, std::uint32_t detailed_rows) {
        runtime::Simulation& simulation = runtime::simulation_of(world);
        const runtime::Reports& reports = parcel.head.kind == RecordingFile::Kind::Tick
                                              ? simulation.reports()
                                              : simulation.pending_reports();
        return runtime::Output::of(runtime::capture_reports(reports), detailed_rows);
    }

    /// If the recorded behaviours still do as they did, running them gives the values of all rows.
    std::optional<Difference> compare_with_rerun(const RecordingFile::Parcel& parcel) {
        if (replacements_.empty()) return std::nullopt;
        Player original(recording, {}, programs_);
        if (!original.play(keyframe_before(next_ - 1), next_ - 1, false)) return std::nullopt;
        if (auto found = compare_all_rows(original)) return found;
        return replay::compare(world, output_of(parcel, all_rows), original.output_of(parcel, all_rows));
    }

    void note(Difference found, const RecordingFile::Parcel& parcel) {
        found.tick = parcel.head.tick;
        found.text =
            fmt::format("{} tick {}, {}", parcel.head.kind == RecordingFile::Kind::Tick ? "in" : "after",
                        parcel.head.tick, found.text);
        if (recording->is_from_earlier_release())
            found.text +=
                "; it was recorded by an earlier release of Formic, some of whose results have been "
                "corrected (see CHANGELOG.md)";
        difference = std::move(found);
    }

    /// Runs a copy of the world on to the next keyframe, which has every row.
    void look_ahead_for_agent(Difference& found) {
        Player runner(recording, replacements_, programs_);
        runtime::SavedWorld copy = runtime::capture(runtime::simulation_of(world));
        if (!runner.jump_to(keyframe_before(next_ - 1)) || !restore_dead_rows(copy) ||
            !runtime::load_keyframe(runtime::simulation_of(runner.world), std::move(copy)))
            return;
        std::size_t index = next_;
        for (; index < parcels_.size() && !parcels_[index].is_keyframe(); ++index) {
            const auto passage = recording->read<runtime::Passage>(parcels_[index]);
            if (!passage || runner.playback_.perform(passage->acts)) return;
        }
        Player original(recording, {}, programs_);
        if (index == parcels_.size() || parcels_[index].head.kind == RecordingFile::Kind::Jump ||
            !original.jump_to(index))
            return;
        const auto later = runner.compare_all_rows(original);
        if (!later) return;
        found.behavior = later->behavior;
        found.agent = later->agent;
        found.text += fmt::format("; at the keyframe of tick {}, {}", parcels_[index].head.tick, later->text);
    }

    std::span<const RecordingFile::Parcel> parcels_;
    std::vector<Program> replacements_;
    std::shared_ptr<RecordedPrograms> programs_;
    std::vector<Program> recorded_;       // For each population.
    std::optional<Difference> outlined_;  // Set while an outline stands in for a behaviour.
    std::map<std::size_t, std::size_t>
        partings_;  // By jump, the first parcel after it that is known to differ.
    replay::HostPlayback playback_{world, goes_on()};
    runtime::WorldDigest last_digest_;
    std::size_t next_ = 0;
};

Result<Replay> replay::open(std::string_view path, std::span<const Program> replacements,
                            CompileOrigin compile) {
    const platform::StandardFloats floats;
    auto recording = RecordingFile::open(std::string(path));
    if (!recording) return recording.error();
    auto player =
        std::make_unique<Player>(std::make_shared<const RecordingFile>(std::move(*recording)), replacements,
                                 std::make_shared<RecordedPrograms>(std::move(compile)));
    if (const Status started = player->jump_to(0); !started) return started.error();
    if (const Status known = player->check_replacements(); !known) return known.error();
    return Player::wrap(std::move(player));
}

Replay::Replay(std::unique_ptr<replay::Player> player) : player_(std::move(player)) {}
Replay::Replay(Replay&& other) noexcept = default;
Replay& Replay::operator=(Replay&& other) noexcept = default;
Replay::~Replay() = default;

World& Replay::world() {
    return player_->world;
}

std::uint64_t Replay::first_tick() const {
    return player_->ticks().first;
}

std::uint64_t Replay::last_tick() const {
    return player_->ticks().second;
}

bool Replay::cut_short() const {
    return player_->recording->parcels().back().head.kind != RecordingFile::Kind::End;
}

bool Replay::from_earlier_release() const {
    return player_->recording->is_from_earlier_release();
}

const std::string& Replay::note() const {
    return player_->recording->note();
}

bool Replay::finished() const {
    return player_->finished();
}

Status Replay::step() {
    const platform::StandardFloats floats;
    return player_->step();
}

Status Replay::seek(std::uint64_t tick) {
    const platform::StandardFloats floats;
    return player_->seek(tick);
}

const std::optional<Difference>& Replay::difference() const {
    return player_->difference;
}

}  // namespace formic
