package main

import (
	"bufio"
	"io"
	"strings"

	"github.com/terraphim/tkg/internal/app"
	"github.com/terraphim/tkg/internal/graph/propose"
	"github.com/terraphim/tkg/internal/text/words"
)

// reply is what a person says to a proposal.
type reply int

const (
	replyLater reply = iota
	replyYes
	replyNo
	replyQuit
)

// walkProposals asks about each proposal. Each answer is saved at once, so an interrupt loses none.
func walkProposals(found *app.Proposals, input io.Reader) error {
	lines, counts := bufio.NewScanner(input), map[reply]int{}
	for i, p := range found.Proposals {
		printSafely("\n[%d/%d] %s", i+1, len(found.Proposals), proposalText(p))
		answer := askReply(lines, "Accept? y yes, n never, Enter later, q quit: ")
		var err error
		switch answer {
		case replyYes:
			err = found.Answer([]propose.Proposal{p}, unwantedSynonyms(lines, p))
		case replyNo:
			err = found.Answer(nil, []propose.Proposal{p})
		}
		if err != nil {
			return err
		}
		if answer == replyQuit {
			break
		}
		counts[answer]++
	}
	left := len(found.Proposals) - counts[replyYes] - counts[replyNo]
	printf("\n%d accepted, %d declined, %s left\n", counts[replyYes], counts[replyNo], words.Counted(left, "proposal"))
	if left == len(found.Proposals) {
		return nil
	}
	return refreshAfterAnswers(found)
}

func unwantedSynonyms(lines *bufio.Scanner, p propose.Proposal) []propose.Proposal {
	var unwanted []propose.Proposal
	for _, synonym := range p.Synonyms {
		if askReply(lines, "  With the synonym \""+synonym.Term+"\"? Y/n: ") == replyNo {
			unwanted = append(unwanted, synonym.For(p.Concept, p.File))
		}
	}
	return unwanted
}

// askReply asks until it understands the answer. The end of the input quits.
func askReply(lines *bufio.Scanner, question string) reply {
	for {
		printSafely("%s", question)
		if !lines.Scan() {
			return replyQuit
		}
		switch strings.ToLower(strings.TrimSpace(lines.Text())) {
		case "y", "yes":
			return replyYes
		case "n", "no", "never":
			return replyNo
		case "q", "quit":
			return replyQuit
		case "", "later":
			return replyLater
		}
	}
}
