package fakelog

import (
	"iter"
	"math/rand/v2"
)

// Damaged yields the same n variants of some texts each time: one byte changed, added or lost, or a text cut or glued to another.
func Damaged(texts []string, n int) iter.Seq[string] {
	const marks = "0199  .,:%'\"\\()[]\r\t-=eINZ"
	return func(yield func(string) bool) {
		random := rand.New(rand.NewPCG(1, 2))
		for range n {
			text := texts[random.IntN(len(texts))]
			other := texts[random.IntN(len(texts))]
			i := random.IntN(len(text))
			mark := string(marks[random.IntN(len(marks))])
			variants := []string{
				text,
				text[:i] + mark + text[i+1:],
				text[:i] + mark + text[i:],
				text[:i] + text[i+1:],
				text[:i],
				text + mark,
				text + other,
				text[:i] + other[random.IntN(len(other)):],
			}
			if !yield(variants[random.IntN(len(variants))]) {
				return
			}
		}
	}
}
