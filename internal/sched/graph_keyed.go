package sched

// Keyed is a [Graph] whose nodes are known by keys. Naming a key adds its
// node, so one that is only named as a dependency is taken in.
// The zero value is an empty graph.
type Keyed[K comparable] struct {
	// Graph offers the rest, such as joints and weights, by [Keyed.ID].
	Graph Graph
	ids   map[K]int
	keys  map[int]K
}

// ID returns the node of key, adding it if it is new.
func (k *Keyed[K]) ID(key K) int {
	id, known := k.ids[key]
	if !known {
		if k.ids == nil {
			k.ids, k.keys = map[K]int{}, map[int]K{}
		}
		id = k.Graph.AddNode()
		k.ids[key], k.keys[id] = id, key
	}
	return id
}

// Keys returns the keys of the given nodes.
func (k *Keyed[K]) Keys(ids []int) []K {
	keys := make([]K, len(ids))
	for i, id := range ids {
		keys[i] = k.keys[id]
	}
	return keys
}

// Add adds key, in a later layer than each of its dependencies.
func (k *Keyed[K]) Add(key K, dependencies ...K) {
	id := k.ID(key)
	for _, dependency := range dependencies {
		k.Graph.AddEdge(k.ID(dependency), id)
	}
}

// Layers is [Graph.Layers] by key. Keys come in the order they were first named.
func (k *Keyed[K]) Layers() (layers [][]K, cycles []Cycle[K], behind []K) {
	layering := k.Graph.Layers()
	for _, layer := range layering.Layers {
		layers = append(layers, k.Keys(layer))
	}
	for _, cycle := range layering.Cycles {
		cycles = append(cycles, Cycle[K]{Loop: k.Keys(cycle.Loop), Group: k.Keys(cycle.Group)})
	}
	return layers, cycles, k.Keys(layering.Behind)
}
