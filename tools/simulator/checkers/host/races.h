// Races between operations in different streams, and between the host and queued work.
#pragma once

#include <deque>
#include <map>
#include <tuple>

#include "simulator/runtime/queue.h"

namespace cuclinic::sim {

class Races : public RuntimeObserver {
public:
    Races(const Queue& queue, const ProcessState& process) : queue_(queue), process_(process) {}

    // Asks for the footprint of an operation that is unordered against anything.
    void operation_begins(Operation& operation) override;
    // Compares it with what came before, and keeps it for what is still to come.
    void operation_ended(Operation& operation) override;
    void wait_begins() override;
    // Drops what nothing can race with any more.
    void wait_ended() override;

    // The instruction at `code` touched memory while work was unfinished.
    void add_host_access(Touch touch, Range range, std::uintptr_t code);
    // What the work that the host has not waited for does to some bytes. All of it must have run.
    enum class DeviceUse : std::uint8_t { none, reads, writes };
    DeviceUse unfinished_use(const Allocation& allocation, Range range);
    // Whether the footprints of the queued work could be kept, if it ran now.
    bool has_room_for_queued_work() const;
    // Those reads turned out to be the host waiting for a signal.
    void excuse_host_reads(std::uintptr_t code);

private:
    struct LoggedAccess {
        Touch touch;
        const Stack* stack = nullptr;
        RangeSet ranges;
        bool checked = false;
    };
    // The last operation issued before it, then the instruction, the allocation and the use.
    using HostKey = std::tuple<std::uint64_t, std::uintptr_t, std::uint64_t, Use>;

    // For `x += 1` the compiler calls only the load's hook. So the bytes of the last load are
    // looked at again later, and a change in them counts as a write.
    struct LastRead {
        HostKey key;
        LoggedAccess* access = nullptr;
        Range range;
        std::uint64_t value = 0;
    };

    // Called before anything else can change the memory that the host last read.
    void notice_unannounced_write();
    bool exchanges_signal_with_host(Operation& operation);
    void merge_into_older(const std::deque<Operation>::iterator& operation);
    void compare_new_host_accesses();
    void compare(Operation& earlier, Operation& later);
    void compare(Operation& operation, LoggedAccess& access);

    const Queue& queue_;
    const ProcessState& process_;
    Clock known_to_host_code_;  // unlike the queue's clock, without the wait that is under way
    LastRead last_read_;
    std::deque<Operation> ran_;
    std::map<HostKey, LoggedAccess> host_accesses_;
};

}  // namespace cuclinic::sim
