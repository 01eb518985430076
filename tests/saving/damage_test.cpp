// Files that are damaged, foreign or too new, and disks that are full.
#include <gmock/gmock.h>
#include <sys/resource.h>

#include <csignal>

#include <formic/replay.hpp>

#include "save/bytes.hpp"
#include "save/saved_world.hpp"
#include "saving/garrison.hpp"
#include "support/forgery.hpp"
#include "support/temporary_folder.hpp"

namespace formic::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

class BadFiles : public ::testing::Test, protected DrilledGarrison {
protected:
    std::string a_save() {
        *world.save(path);
        return contents_of(path);
    }
    std::string a_recording() {
        *world.record(path, {.keyframe_interval = 2});
        for (int i = 0; i < 3; ++i) {
            *knights.set(men[4], "dist", 18 - i);
            tick();
            hashes[world.ticks()] = world.hash();
        }
        *world.stop_recording();
        return contents_of(path);
    }
    std::string load_refusal(std::string_view bytes) {
        const std::uint64_t before = world.hash();
        const std::string message = refusal(world.load_bytes(std::as_bytes(std::span(bytes))));
        EXPECT_EQ(world.hash(), before);
        return message;
    }
    /// Gives whether it was refused.
    bool is_refused_or_runs(const Forgery& forgery) {
        const std::uint64_t before = world.hash();
        const std::string file = forgery.file();
        if (!world.load_bytes(std::as_bytes(std::span(file)))) {
            EXPECT_EQ(world.hash(), before);
            return true;
        }
        for (int i = 0; i < 4; ++i) world.tick(0.75);
        EXPECT_EQ(refusal(world.save_bytes()), "");
        EXPECT_TRUE(knights.spawn());
        for (const Agent man : men) knights.despawn(man);
        captains.despawn(captain);
        EXPECT_EQ(refusal(world.load_bytes(drilled)), "");
        return false;
    }
    /// How many ticks replay, each with the hash that it had.
    std::size_t replayed_ticks(Replay& replay) const {
        std::size_t ticks = 0;
        for (; !replay.finished() && replay.step(); ++ticks)
            EXPECT_EQ(replay.world().hash(), hashes.at(replay.world().ticks()));
        EXPECT_FALSE(replay.difference());
        return ticks;
    }

    std::vector<std::byte> drilled = *world.save_bytes();
    TemporaryFolder folder;
    std::string path = folder / "file";
    std::map<std::uint64_t, std::uint64_t> hashes;  ///< Of the recording, by tick.
};

/// While it lives, no file can grow beyond a size.
class FullDisk {
public:
    explicit FullDisk(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
        getrlimit(RLIMIT_FSIZE, &before_);
        const rlimit limit{bytes, before_.rlim_max};
        setrlimit(RLIMIT_FSIZE, &limit);
    }
    ~FullDisk() {
        setrlimit(RLIMIT_FSIZE, &before_);
        static_cast<void>(std::signal(SIGXFSZ, handler_));
    }

private:
    void (*handler_)(int);
    rlimit before_{};
};

TEST_F(BadFiles, ASaveThatIsCutAtAnyByteIsRefused) {
    const std::string save = a_save();
    tick();
    for (std::size_t size = 1; size < save.size(); ++size)
        EXPECT_THAT(load_refusal(save.substr(0, size)), HasSubstr("cut short")) << size;
    EXPECT_NE(load_refusal(""), "");
    EXPECT_NE(load_refusal(save + '\0'), "");
}

TEST_F(BadFiles, ASaveWithAnyByteChangedIsRefused) {
    const std::string save = a_save();
    tick();
    for (std::size_t index = 0; index < save.size(); ++index) {
        for (const int bits : {0x01, 0x80, 0xFF}) {
            std::string damaged = save;
            damaged[index] = static_cast<char>(damaged[index] ^ bits);
            const std::string message = load_refusal(damaged);
            EXPECT_NE(message, "") << index;
            if (index >= runtime::signature_bytes) {
                EXPECT_THAT(message, HasSubstr("damaged")) << index;
            }
        }
    }
}

TEST_F(BadFiles, AForeignOrMissingFileIsNamedAsThat) {
    const std::string yaml = sample_path("knight.yaml");
    EXPECT_THAT(refusal(world.load(yaml)), AllOf(HasSubstr("knight.yaml"), HasSubstr("not a Formic save")));
    EXPECT_THAT(refusal(Replay::open(yaml)),
                AllOf(HasSubstr("knight.yaml"), HasSubstr("not a Formic recording")));
    a_save();
    EXPECT_THAT(refusal(Replay::open(path)), HasSubstr("a save, not a recording"));
    a_recording();
    EXPECT_THAT(refusal(world.load(path)), HasSubstr("a recording, not a save"));
    for (const std::string& bad : {folder / "missing/file", folder / ""}) {
        for (const std::string& message : {refusal(world.load(bad)), refusal(Replay::open(bad)),
                                           refusal(world.save(bad)), refusal(world.record(bad))})
            EXPECT_THAT(message, HasSubstr(bad));
    }
}

TEST_F(BadFiles, ANewerFileIsNamedAsThat) {
    constexpr std::size_t version = 8;
    std::string save = a_save();
    save[version] = 99;
    EXPECT_THAT(load_refusal(save), AllOf(HasSubstr("newer"), HasSubstr("99")));
    std::string recording = a_recording();
    recording[version] = 99;
    overwrite(path, recording);
    EXPECT_THAT(refusal(Replay::open(path)), AllOf(HasSubstr("newer"), HasSubstr("99")));
}

TEST_F(BadFiles, ASaveWithAWrongByteBehindRightChecksumsIsRefusedOrRuns) {
    const Forgery honest(a_save());
    std::size_t refused = 0;
    for (std::size_t index = 0; index < honest.bodies[0].size(); ++index) {
        const char byte = honest.bodies[0][index];
        for (const int other : {byte + 1, index % 2 == 0 ? byte - 2 : 0x7E}) {
            Forgery forgery = honest;
            forgery.bodies[0][index] = static_cast<char>(other);
            refused += is_refused_or_runs(forgery) ? 1 : 0;
        }
    }
    EXPECT_GT(refused, honest.bodies[0].size() / 2);
    EXPECT_LT(refused, 2 * honest.bodies[0].size());
}

TEST_F(BadFiles, ASaveWithAnExtremeNumberIsRefusedOrRuns) {
    Forgery forgery(a_save());
    runtime::SavedWorld saved;
    ASSERT_TRUE(runtime::decode(forgery.bodies[0], saved));
    std::vector<std::int64_t*> numbers{&saved.now};
    for (runtime::SavedMessage& message : saved.messages) numbers.push_back(&message.due);
    for (runtime::SavedPopulation& population : saved.populations) {
        for (std::int64_t& number : population.memory) numbers.push_back(&number);
    }
    std::size_t refused = 0;
    for (std::int64_t* const number : numbers) {
        const std::int64_t honest = *number;
        for (const std::int64_t extreme :
             {INT64_MIN, INT64_MIN + 1, -longest_time, std::int64_t{UINT16_MAX}, std::int64_t{INT32_MAX},
              std::int64_t{UINT32_MAX}, longest_time - 1, INT64_MAX - 1, INT64_MAX}) {
            *number = extreme;
            forgery.bodies[0] = runtime::encode(saved);
            refused += is_refused_or_runs(forgery) ? 1 : 0;
        }
        *number = honest;
    }
    EXPECT_GT(refused, numbers.size());
}

TEST_F(BadFiles, AFullDiskKeepsTheEarlierSave) {
    const std::string earlier = a_save();
    tick();
    std::string message;
    {
        const FullDisk disk(100);
        message = refusal(world.save(path));
    }
    EXPECT_THAT(message, HasSubstr(path));
    EXPECT_EQ(contents_of(path), earlier);
    EXPECT_EQ(folder.files(), 1);
}

TEST_F(BadFiles, AFullDiskEndsARecordingButNotTheWorld) {
    *world.record(path);
    std::string message;
    {
        const FullDisk disk(contents_of(path).size() + 2000);
        for (int i = 0; i < 200; ++i) {
            tick();
            hashes[world.ticks()] = world.hash();
        }
        message = refusal(world.stop_recording());
    }
    EXPECT_THAT(message, HasSubstr(path));
    Replay replay = *Replay::open(path);
    EXPECT_TRUE(replay.cut_short());
    EXPECT_GT(replayed_ticks(replay), 0U);
    EXPECT_TRUE(replay.finished());
}

TEST_F(BadFiles, ARecordingThatIsCutAtAnyByteReplaysUpToTheCut) {
    Troop troop("inputs: {x: 0}\nvars: {sum: 0}\nupdate: sum += x", 2);  // Each opening compiles it.
    *troop.world.record(path, {.keyframe_interval = 2});
    for (int i = 0; i < 3; ++i) {
        troop.set(0, "x", i);
        troop.tick();
        hashes[troop.world.ticks()] = troop.world.hash();
    }
    *troop.world.stop_recording();
    const std::string whole = contents_of(path);
    std::optional<std::size_t> ticks;
    for (std::size_t size = 0; size < whole.size(); ++size) {
        overwrite(path, whole.substr(0, size));
        Result<Replay> replay = Replay::open(path);
        ASSERT_TRUE(replay || !ticks) << size << ": " << refusal(replay);
        if (!replay) continue;
        EXPECT_TRUE(replay->cut_short()) << size;
        const std::size_t fewer = ticks.value_or(0);
        EXPECT_GE(ticks = replayed_ticks(*replay), fewer) << size;
        EXPECT_TRUE(replay->finished()) << size;
    }
    EXPECT_EQ(ticks, 3U);
}

TEST_F(BadFiles, ARecordingWithADamagedKeyframeIsCalledDamagedByAStep) {
    const std::string whole = a_recording();
    std::size_t end = runtime::signature_bytes;
    std::size_t keyframes = 0;
    for (const runtime::ParcelHead& head : Forgery(whole).heads) {
        end += sizeof head + head.size;
        if (head.kind != runtime::ParcelHead::Kind::Keyframe && head.kind != runtime::ParcelHead::Kind::End)
            continue;
        ++keyframes;
        std::string damaged = whole;
        damaged[end - 1] = static_cast<char>(~damaged[end - 1]);
        overwrite(path, damaged);
        Replay replay = *Replay::open(path);
        std::string messages;
        while (!replay.finished()) messages += refusal(replay.step());
        EXPECT_THAT(messages, HasSubstr("damaged near tick " + std::to_string(head.tick)));
    }
    EXPECT_GT(keyframes, 1U);
}

TEST_F(BadFiles, ARecordingWithAChangedByteIsCalledDamagedAndNeverReplaysWrongly) {
    const std::string whole = a_recording();
    Forgery without_end(whole);
    without_end.heads.pop_back();
    const std::size_t end = without_end.file().size();
    for (std::size_t index = runtime::signature_bytes; index < end; index += 17) {
        std::string damaged = whole;
        damaged[index] = static_cast<char>(~damaged[index]);
        overwrite(path, damaged);
        Result<Replay> replay = Replay::open(path);
        std::string messages = refusal(replay);
        if (replay) {
            replayed_ticks(*replay);
            for (const auto& [tick, hash] : hashes) messages += refusal(replay->seek(tick));
        }
        EXPECT_THAT(messages, HasSubstr("damaged")) << index;
    }
}

}  // namespace
}  // namespace formic::testing
