// Boost.MSM, set up for speed: one flat table, no event queue and no exception handling.
#include <boost/mpl/vector/vector30.hpp>
#include <boost/msm/back/state_machine.hpp>
#include <boost/msm/front/functor_row.hpp>
#include <boost/msm/front/state_machine_def.hpp>

#include "peers/peer.hpp"

namespace formic::bench {
namespace {

namespace front = boost::msm::front;
using front::none;
using front::Row;

struct Update {};

template <Leaf Which, int Speed>
struct MovingAt : front::state<> {
    template <class Event, class Machine>
    void on_entry(const Event& /*event*/, Machine& machine) {
        machine.body.begin(Speed);
    }
};

using Idle = MovingAt<Leaf::Idle, 0>;
using Patrol = MovingAt<Leaf::Patrol, 1>;
using Chase = MovingAt<Leaf::Chase, 4>;
using Attack = MovingAt<Leaf::Attack, 0>;
using Search = MovingAt<Leaf::Search, 2>;
using Flee = MovingAt<Leaf::Flee, 6>;

struct Reload : front::state<> {
    template <class Event, class Machine>
    void on_entry(const Event& /*event*/, Machine& machine) {
        machine.body.begin(machine.body.speed);
    }
    template <class Event, class Machine>
    void on_exit(const Event& /*event*/, Machine& machine) {
        machine.body.ammo = 6;
    }
};

template <auto Test>
struct When {
    template <class Machine, class From, class To>
    bool operator()(Senses senses, Machine& machine, From& /*from*/, To& /*to*/) const {
        return Test(senses, machine.body);
    }
};

template <auto Action>
struct Do {
    template <class Event, class Machine, class From, class To>
    void operator()(const Event& /*event*/, Machine& machine, From& /*from*/, To& /*to*/) const {
        Action(machine.body);
    }
};

// clang-format off
bool sees_enemy(Senses senses, const Body& /*body*/) { return senses.dist < 20; }
bool lost_enemy(Senses senses, const Body& /*body*/) { return senses.dist > 30; }
bool in_reach(Senses senses, const Body& /*body*/) { return senses.dist < 5; }
bool out_of_reach(Senses senses, const Body& /*body*/) { return senses.dist > 8; }
bool hurt(Senses senses, const Body& /*body*/) { return senses.hp < 25; }
bool safe(Senses senses, const Body& /*body*/) { return senses.hp > 60 && senses.dist > 15; }
bool out_of_ammo(Senses /*senses*/, const Body& body) { return body.ammo <= 0; }
template <int Milliseconds>
bool after(Senses /*senses*/, const Body& body) { return body.time_in_state >= Milliseconds / 1000.0F; }

void raise_alert(Body& body) { body.alerts += 1; }
void rest(Body& body) { body.rest(); }
void walk(Body& body) { body.march(2); }
void run(Body& body) { body.march(6); }
void shoot(Body& body) { body.shoot(); }
void advance(Body& body) { body.advance(); }
void retreat(Body& body) { body.retreat(); }
// clang-format on

struct Definition : front::state_machine_def<Definition> {
    using no_exception_thrown = int;
    using no_message_queue = int;
    using initial_state = Idle;

    // MSM tries a state's rows from the last to the first, and numbers states as they first appear on the
    // left: here, in the order of `Leaf`.
    // clang-format off
    using transition_table = boost::mpl::vector23<
        Row<Idle,   Update, none,   Do<rest>>,
        Row<Idle,   Senses, Patrol, none,            When<after<500>>>,
        Row<Idle,   Senses, Chase,  Do<raise_alert>, When<sees_enemy>>,
        Row<Patrol, Update, none,   Do<walk>>,
        Row<Patrol, Senses, Idle,   none,            When<after<1000>>>,
        Row<Patrol, Senses, Chase,  Do<raise_alert>, When<sees_enemy>>,
        Row<Chase,  Update, none,   Do<run>>,
        Row<Chase,  Senses, Attack, none,            When<in_reach>>,
        Row<Chase,  Senses, Search, none,            When<lost_enemy>>,
        Row<Chase,  Senses, Flee,   none,            When<hurt>>,
        Row<Attack, Update, none,   Do<shoot>>,
        Row<Attack, Senses, Chase,  none,            When<out_of_reach>>,
        Row<Attack, Senses, Reload, none,            When<out_of_ammo>>,
        Row<Attack, Senses, Search, none,            When<lost_enemy>>,
        Row<Attack, Senses, Flee,   none,            When<hurt>>,
        Row<Reload, Senses, Chase,  none,            When<after<250>>>,
        Row<Reload, Senses, Search, none,            When<lost_enemy>>,
        Row<Reload, Senses, Flee,   none,            When<hurt>>,
        Row<Search, Update, none,   Do<advance>>,
        Row<Search, Senses, Idle,   none,            When<after<750>>>,
        Row<Search, Senses, Chase,  Do<raise_alert>, When<sees_enemy>>,
        Row<Flee,   Update, none,   Do<retreat>>,
        Row<Flee,   Senses, Idle,   none,            When<safe>>>;
    // clang-format on

    template <class Event, class Machine>
    void no_transition(const Event& /*event*/, Machine& /*machine*/, int /*state*/) {}

    Body body;
};

struct MsmSentry : boost::msm::back::state_machine<Definition> {
    MsmSentry() { start(); }

    void tick(Senses senses) {
        process_event(senses);
        process_event(Update{});
    }
    [[nodiscard]] Leaf leaf() const { return static_cast<Leaf>(current_state()[0]); }
};

}  // namespace

std::unique_ptr<Contender> make_boost_msm(std::size_t agents) {
    return std::make_unique<PeerCrowd<MsmSentry>>(agents);
}

}  // namespace formic::bench
