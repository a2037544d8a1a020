package org.eeoutbox.simulation;

import java.util.List;

/** Starts and stops the nodes, as rollouts, canaries, rollbacks and a supervisor do. */
final class Deployments {
    private static final int MAX_NODES = 4;

    private final World world;
    private final Chance chance;
    private final List<SimulatedNode> nodes;
    private final List<Release> releases;
    private int started;

    Deployments(World world, List<Release> releases) {
        this.world = world;
        this.releases = releases;
        chance = world.chance;
        nodes = world.nodes;
        releases.forEach(release -> world.journal.add("release " + release));
        for (int count = 2 + chance.random.nextInt(2); count > 0; count--) {
            start(releases.get(0));
        }
    }

    private void start(Release release) {
        var node = new SimulatedNode(world, "node" + ++started, release);
        // Nodes that started together would be ordered by their random ids.
        world.database.advance(1);
        node.start();
        world.oracle.declare(release);
        if (nodes.stream().anyMatch(other -> other.isAlive() && other.release.isIncomparableWith(release))) {
            chance.note("incomparable types side by side", node);
        }
        nodes.add(node);
    }

    /** A node that is in the middle of a task, further up the stack, cannot finish it first. */
    private void stop(SimulatedNode node) {
        if (node.canRun() && !node.isBusy()) {
            chance.note("clean stop", node);
            node.stop();
        } else if (node.isAlive()) {
            chance.note("kill", node);
            node.die();
        }
    }

    private void replace(SimulatedNode node, Release release) {
        stop(node);
        start(release);
        nodes.remove(node);
    }

    /** Brings a dead node back as it was. */
    void supervise(SimulatedNode node) {
        if (!node.isAlive()) {
            replace(node, node.release);
        }
    }

    void superviseAll() {
        List.copyOf(nodes).forEach(this::supervise);
    }

    /** Adds, restarts, updates or takes away one node. */
    void changeOne(SimulatedNode node) {
        if (node.isBusy() && !chance.hasFaults()) {
            return;
        }
        int dice = chance.random.nextInt(4);
        if (dice == 0 && nodes.size() < MAX_NODES) {
            start(chance.pick(releases));
        } else if (dice == 1 && nodes.size() > 1) {
            stop(node);
            nodes.remove(node);
        } else if (dice == 2) {
            replace(node, chance.pick(releases));
        } else {
            restart(node);
        }
    }

    private void restart(SimulatedNode node) {
        if (nodes.stream().anyMatch(other -> other.isAlive() && other.release != node.release)) {
            chance.note("restart beside another release", node);
        }
        replace(node, node.release);
    }

    /** Deploys another release in one of the usual ways. */
    void deploy() {
        List<Release> news = releases.stream()
                .filter(release -> nodes.stream().anyMatch(node -> node.release != release))
                .toList();
        if (news.isEmpty()) {
            return;
        }
        Release release = chance.pick(news);
        List<SimulatedNode> others =
                nodes.stream().filter(node -> node.release != release).toList();
        switch (chance.random.nextInt(3)) {
            case 0 -> canary(release);
            case 1 -> {
                noteRollout("rolling release", release);
                for (SimulatedNode node : others) {
                    if (nodes.contains(node)) {
                        replace(node, release);
                        world.meanwhile(15, true);
                    }
                }
            }
            default -> {
                noteRollout("release with downtime", release);
                replaceAll(release);
            }
        }
    }

    private void noteRollout(String how, Release release) {
        chance.note(how, release.name());
        if (nodes.stream().anyMatch(node -> releases.indexOf(node.release) > releases.indexOf(release))) {
            chance.note("rollback", release.name());
        }
    }

    private void canary(Release release) {
        start(release);
        SimulatedNode canary = nodes.get(nodes.size() - 1);
        world.meanwhile(20, true);
        restart(nodes.get(0));
        world.meanwhile(20, true);
        if (nodes.size() > 1 && nodes.remove(canary)) {
            chance.note("withdrawn canary", canary);
            if (chance.fault("crash", 15, canary)) {
                canary.die();
            }
            stop(canary);
        }
    }

    /** Stops every node before the first new one starts. */
    void replaceAll(Release release) {
        nodes.forEach(this::stop);
        nodes.clear();
        start(release);
        start(release);
    }

    /** Some nodes run on. One whose lanes the backup lacks does not, since the oracle could not tell when those begin. */
    void afterRestore() {
        List<SimulatedNode> restarted = nodes.stream()
                .filter(node -> chance.random.nextBoolean()
                        || !node.release.lanes().entrySet().stream()
                                .allMatch(lane -> world.oracle.has(lane.getKey(), lane.getValue())))
                .toList();
        restarted.forEach(SimulatedNode::die);
        restarted.forEach(this::supervise);
    }
}
