// Saves, recordings and checkpoints.
#include <formic/replay.hpp>
#include <formic/tune.hpp>

#include "fuzz/input.hpp"
#include "fuzz/targets.hpp"
#include "saving/garrison.hpp"
#include "support/forgery.hpp"
#include "support/temporary_folder.hpp"

namespace formic::fuzz {
namespace {

using runtime::ParcelHead;
using testing::contents_of;
using testing::Forgery;

// An input has this between its parcels, and each is a byte for its kind, one for its tick, and its body.
constexpr std::string_view between_parcels = "\n<parcel>\n";

std::string unsealed(std::string_view file) {
    const Forgery parts(file);
    std::string input;
    for (std::size_t i = 0; i < parts.heads.size(); ++i) {
        input.append(i > 0 ? between_parcels : "");
        input.append({static_cast<char>(parts.heads[i].kind), static_cast<char>(parts.heads[i].tick)});
        input.append(parts.bodies[i]);
    }
    return input;
}

std::string sealed(std::string_view signature, std::string_view input) {
    Forgery parts(signature);
    for (std::string_view parcel : split(input, between_parcels)) {
        const auto kind = static_cast<ParcelHead::Kind>(pick(parcel, 8));
        parts.heads.push_back({.kind = kind, .tick = pick(parcel, 256)});
        parts.bodies.emplace_back(parcel);
    }
    return parts.file();
}

Result<Tuned> tune_archer(TuneMethod method, std::uint32_t generations, const std::string& path,
                          bool resume) {
    static const Program archer = *load_text(
        {"archer.yaml",
         "params: {aim: {default: 1, min: 0, max: 9}, n: {type: int, default: 1, min: 1, max: 5}}"});
    const auto fitness = [](std::span<const Program>, std::uint64_t seed) {
        return static_cast<double>(seed);
    };
    return tune(
        {&archer, 1}, fitness,
        {.settings =
             {.method = method, .generations = generations, .population = 4, .seeds = 1, .unseen_seeds = 1},
         .checkpoint = path,
         .resume = resume});
}

}  // namespace

std::vector<std::string> save_seeds() {
    std::vector<std::string> seeds;
    testing::DrilledGarrison garrison;
    const std::string path = scratch_file("seed", "");
    while (seeds.size() < 8) {
        *garrison.world.save(path);
        seeds.push_back(unsealed(contents_of(path)));
        garrison.tick();
    }
    return seeds;
}

void save(std::string_view input) {
    static testing::DrilledGarrison garrison;
    World& world = garrison.world;
    const std::string file = sealed(runtime::signature_of(runtime::save_file), input);
    const std::uint64_t before = world.hash();
    if (!accepted(world.load_bytes(std::as_bytes(std::span(file)))))
        return insist(world.hash() == before, "a save that is refused changes nothing");
    for (int i = 0; i < 3; ++i) accepted(world.tick(0.75));
    accepted(garrison.knights.spawn());
    accepted(garrison.knights.despawn(garrison.knights.agent_at(0)));
    const std::uint64_t hash = world.hash();
    *world.load_bytes(*world.save_bytes());
    insist(world.hash() == hash, "a save loads as the world that it was");
}

std::vector<std::string> recording_seeds() {
    const std::string path = scratch_file("seed", "");
    testing::DrilledGarrison garrison;
    *garrison.world.record(path, {.keyframe_interval = 100, .detailed_rows = 2});
    *garrison.knights.set(garrison.men[4], "dist", 3);
    *garrison.knights.set_paused(garrison.men[2], false);
    *garrison.knights.broadcast(*garrison.knights.event("hit"), {{"damage", 1}});
    garrison.tick(2);
    *garrison.world.join(*garrison.knights.spawn({{"hp", 5}}), garrison.captain);
    *garrison.world.leave(garrison.men[0]);
    *garrison.knights.despawn(garrison.men[1]);
    *garrison.knights.set_param("courage", 1);
    *garrison.world.set_global("night", false);
    garrison.tick(2);
    const std::string cut = contents_of(path);
    *garrison.world.stop_recording();
    return {unsealed(cut), unsealed(contents_of(path)),
            unsealed(contents_of(testing::sample_path("version1.rec")))};
}

void recording(std::string_view input) {
    const std::string path =
        scratch_file("main.rec", sealed(runtime::signature_of(runtime::recording_file), input));
    Result<Replay> replay = Replay::open(path);
    if (!accepted(replay)) return;
    while (!replay->finished() && accepted(replay->step())) {
    }
    accepted(replay->seek(replay->last_tick()));
}

std::vector<std::string> checkpoint_seeds() {
    std::vector<std::string> seeds;
    for (const TuneMethod method : {TuneMethod::CmaEs, TuneMethod::Genetic}) {
        const std::string path = scratch_file("seed", "");
        std::filesystem::remove(path);
        *tune_archer(method, 1, path, false);
        seeds.push_back(static_cast<char>(method) + unsealed(contents_of(path)));
    }
    return seeds;
}

void checkpoint(std::string_view input) {
    const auto method = static_cast<TuneMethod>(pick(input, 2));
    const std::string signature = runtime::signature_of({"FORMICTN", "checkpoint", 1});
    accepted(tune_archer(method, 3, scratch_file("main.checkpoint", sealed(signature, input)), true));
}

}  // namespace formic::fuzz
