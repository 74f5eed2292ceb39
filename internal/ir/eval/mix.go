package eval

import (
	"context"
	"slices"
)

// A Mix decides the order of a dispatch: of n workgroups or threads that could go on, it returns
// the place of the one that does. One that always returns the last runs them all backwards.
type Mix func(n int) int

// take removes the item that m chooses from a list.
func take[T any](m Mix, list *[]T) T {
	items := *list
	i, last := m(len(items)), len(items)-1
	item := items[i]
	items[i], *list = items[last], items[:last]
	return item
}

// order returns the numbers below n, as m takes them.
func (m Mix) order(n int) (numbers []int) {
	left := make([]int, n)
	for i := range left {
		left[i] = i
	}
	for len(left) > 0 {
		numbers = append(numbers, take(m, &left))
	}
	return numbers
}

// runMixed runs a workgroup's threads by turns, each as far as its next load, atomic or barrier.
func (w *Worker) runMixed(ctx context.Context, group int) error {
	var ready, waiting []*Thread
	for n, local := range w.places {
		if block := w.grid.at(group); w.entry.Barrier || w.dispatches(&block, &local) {
			w.start(&w.threads[n], group, block, n)
			ready = append(ready, &w.threads[n])
		}
	}
	for len(ready) > 0 {
		t := take(w.mix, &ready)
		barriers := t.Barriers
		switch err := w.resume(ctx, t); {
		case err != nil:
			return err
		case t.Barriers > barriers:
			waiting = append(waiting, t)
		case !t.done:
			ready = append(ready, t)
		}
		if len(ready) == 0 {
			slices.Reverse(waiting)
			ready, waiting = waiting, ready
		}
	}
	return nil
}
