// The generic parts of the standard library, which hand a project's values back.

package standard
type Seq[V any] func(yield func(V) bool)
type Seq2[K, V any] func(yield func(K, V) bool)
type Pointer[T any] interface { Load() *T; Swap(*T) *T }
func Clone[S any](s S) S
func Compact[S any](s S) S
func Concat[S any](s ...S) S
func DeleteFunc[S any](s S, f any) S
func Collect[E any](s Seq[E]) []E
func Sorted[E any](s Seq[E]) []E
func SortedFunc[E any](s Seq[E], f any) []E
func Backward[E any](s []E) Seq2[int, E]
func Keys[K, V any](m map[K]V) Seq[K]
func AsType[E any](err error) (E, bool)
func OnceValue[T any](f func() T) func() T
