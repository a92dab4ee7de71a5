package prose_test

// phrasing holds prerequisite cells of GEO 300, each with the summary of its reading.
var phrasing = map[string]string{
	"nothing": `
		None.                          =>
		N/A                            =>
		-                              =>
		Prerequisites: none. Lab fee.  =>`,
	"lists": `
		Prerequisite(s): GEO 101 .                             => GEO 101
		Prerequsites/Corequisites:GEO101                       => GEO 101
		GEO 101, GEO 102, ART 110                              => GEO 101 and GEO 102 and ART 110
		GEO 101, GEO 102, or ART 110                           => GEO 101 or GEO 102 or ART 110
		GEO 101 or GEO 102; ART 101; and ART 110               => (GEO 101 or GEO 102) and ART 101 and ART 110
		GEO 101 or GEO 102, and ART 101 or ART 110             => (GEO 101 or GEO 102) and (ART 101 or ART 110)
		GEO 101 and GEO 102; or ART 101 and ART 110            => (GEO 101 and GEO 102) or (ART 101 and ART 110)
		GEO 101. ART 101 or ART 110.                           => GEO 101 and (ART 101 or ART 110)
		GEO 101 and 102. Or ART 250.                           => (GEO 101 and GEO 102) or ART 250
		GEO 101\nART 101                                       => GEO 101 and ART 101
		[GEO 101 or GEO 102], ART 101                          => (GEO 101 or GEO 102) and ART 101
		MATH 150 and (GEO 101, GEO 102 or GEO 103)             => MATH 150 and (GEO 101 or GEO 102 or GEO 103)
		GEO 201 (or ART 250) and GEO 101                       => (GEO 201 or ART 250) and GEO 101
		GEO 101/102 AND MATH 150                               => (GEO 101 or GEO 102) and MATH 150
		Geo 101 &amp; ART 101 OR equiv                         => GEO 101 and (ART 101 or "equivalent")
		GEO 101, or GEO 110 and GEO 110L                       => GEO 101 or (GEO 110 and GEO 110L)
		GEO 101 or GEO 110/L                                   => GEO 101 or (GEO 110 and GEO 110L)
		ART 110/ART 111                                        => ART 110 and ART 111
		GEO 101 and ART 101 or GEO 102 and ART 101             => (GEO 101 and ART 101) or (GEO 102 and ART 101)`,
	"not for everyone, or not from here": `
		GEO 101. Also, for students in the arts, ART 101 and ART 110. => GEO 101 and "Also, for students in the arts, ART 101 and ART 110" ?
		2 units of high school chemistry                       => "2 units of high school chemistry"`,
	"codes": `
		MATH 150 or 151, and ART 201W                          => (MATH 150 or MATH 151) and ART 201W
		101 or 102                                             => GEO 101 or GEO 102
		ART/HIST 101                                           => ART 101 or HIST 101
		Mathematics 150; GEO-101                               => MATH 150 and GEO 101
		GEO 101-102                                            => GEO 101 and GEO 102
		MARK 101, IS 200                                       => MARK 101 and IS 200
		GEO 999, ZOO 101.                                      => GEO 999 and ZOO 101
		GEO 101 - Rocks and Rivers or GEO 102 Geologic Time    => GEO 101 or GEO 102
		Structural Geology (GEO 201) and GEO 101 (formerly 100) => GEO 201 and GEO 101
		[101 or ART 101], [110 or ART 110]                     => (GEO 101 or ART 101) and (GEO 110 or ART 110)
		Calculus I and Deep Time                               => MATH 150 and GEO 102`,
	"choices": `
		GEO 101 and one of GEO 301, 302, ART 250               => GEO 101 and (GEO 301 or GEO 302 or ART 250)
		One of GEO 101, GEO 102 and one of MATH 150, MATH 151  => (GEO 101 or GEO 102) and (MATH 150 or MATH 151)
		Two courses from: ART 101, ART 110, and ART 250        => 2 of (ART 101, ART 110, ART 250)
		Either (a) GEO 101 and 102 or (b) all of MATH 150, 151 => (GEO 101 and GEO 102) or (MATH 150 and MATH 151)
		one of these pairs: GEO 101 and 102; or MATH 150 and 151 => (GEO 101 and GEO 102) or (MATH 150 and MATH 151)
		One of the following:\n- GEO 101\n- ART 101            => GEO 101 or ART 101
		one of (GEO 101 or GEO 102); and ART 101               => (GEO 101 or GEO 102) and ART 101
		MATH 150. MATH 151 may be substituted for MATH 150.    => MATH 150 or MATH 151`,
	"grades": `
		GEO 101 and 102, both with a minimum grade of C-       => GEO 101 (min C-) and GEO 102 (min C-)
		A grade of "B" or higher in GEO 101                    => GEO 101 (min B)
		a minimum mark of 55 in GEO 101; ART 101               => GEO 101 (min 55) and ART 101
		GEO 101 with a 2.0 or better                           => GEO 101 (min 2.0)
		GEO 101; ART 101. All with a grade of C or better.     => GEO 101 (min C) and ART 101 (min C)
		GEO 101 [Min Grade: C-] (Can be taken Concurrently) or ART 101 => GEO 101 (min C-, concurrent) or ART 101
		Undergraduate level GEO 101 Minimum Grade of D and Undergraduate level ART 101 Minimum Grade of C => GEO 101 (min D) and ART 101 (min C)
		Course or Test: GEO 101 Minimum Grade of C May not be taken concurrently. => GEO 101 (min C)`,
	"same term": `
		previous or concurrent enrollment in GEO 110L          => GEO 110L (concurrent)
		GEO 101; credit or concurrent registration in MATH 150 => GEO 101 and MATH 150 (concurrent)
		101 or concurrent registration is required (or allowed) in 101 => GEO 101 (concurrent)
		GEO 101 or concurrent enrollment                       => GEO 101 (concurrent)
		GEO 101, ART 101. GEO 101 may be taken concurrently.   => GEO 101 (concurrent) and ART 101
		GEO 101*, ART 101. *May be taken concurrently.         => GEO 101 (concurrent) and ART 101
		Prerequisite: GEO 101. Corequisite: GEO 102            => GEO 101 <co GEO 102>
		GEO 101; Pre- or corequisite: GEO 102                  => GEO 101 and GEO 102 (concurrent)
		GEO 101. Concurrent enrollment in GEO 110L is required. => GEO 101 <strict GEO 110L>
		To enrol in this course you must have completed GEO 101 => GEO 101`,
	"quantities": `
		Completion of 45 UOC                                   => 45 credits
		At least 45 units, including GEO 101 or ART 101        => 45 credits and (GEO 101 or ART 101)
		45 units including six units of lower division history => 45 credits and 6 credits from (HIST 1xx, HIST 2xx)
		12 GEO units                                           => 12 credits from (GEO *)
		two 200-division GEO or ART courses                    => 2 courses from (ART 2xx, GEO 2xx)
		Any 300-level GEO course except GEO 301 and GEO 302    => 1 course from (GEO 3xx) except (GEO 301, GEO 302)
		6 credits from GEO 101, 102, or 103                    => 6 credits from (GEO 101, GEO 102, GEO 103)
		12 credits in the sciences                             => 12 credits and "12 credits in the sciences" ?
		72 credits in a single or double degree                => 72 credits and "72 credits in a single or double degree" ?
		30 credits including Structural Geology (GEO 201)      => 30 credits and GEO 201
		two drawing studios from ART 101, ART 110, ART 250     => 2 of (ART 101, ART 110, ART 250)
		at most 60 credits                                     => "at most 60 credits" ?
		fewer than 60 credits                                  => "fewer than 60 credits" ?
		GEO 101; no more than 6 credits of GEO 301, 302 count  => GEO 101 and "no more than 6 credits of GEO 301, 302 count" ?`,
	"conditions": `
		GEO 101 or instr consent                               => GEO 101 or "permission of instructor"
		GEO 101 and 102, or by approval of the department      => (GEO 101 and GEO 102) or "permission of department"
		GEO 101. Enrollment is restricted to juniors and seniors. => GEO 101 and "junior standing"
		Restricted to geology, art, and history majors.        => "restricted to geology, art, and history majors"
		Graduate students only. Others may enroll by permission of the instructor. => "graduate standing" or "permission of instructor"
		GEO 101, upper division ART                            => GEO 101 and "upper division ART"
		GEO 101. GEO 300 and 301 may not be taken concurrently. => GEO 101 and "GEO 300 and 301 may not be taken concurrently" ?
		GEO 300 requires GEO 101                               => GEO 101
		GEO 101 or GEO 300.                                    => GEO 101 ?
		satisfaction of the writing requirements. See the chart. => "writing requirement"
		GEO 101. This course is needed to register in GEO 301. => GEO 101 and "This course is needed to register in GEO 301" ?
		Prerequisite: GEO 300.                                 => GEO 300
		Students must have completed the GEO 300 course        => ?
		a CGPA of 3.0                                          => "CGPA of 3.0"
		MATH 150 or a placement score of 300 or higher         => MATH 150 or "placement score of 300 or higher"
		GEO 101. May be waived for transfers.                  => GEO 101 or "May be waived for transfers"
		Not enrolled in a Law program, and completion of GEO 101 => "Not enrolled in a Law program" and GEO 101
		GEO 101 and a sturdy pair of boots                     => GEO 101 and "sturdy pair of boots" ?
		Must be taken before GEO 301.                          => "Must be taken before GEO 301" ?
		a course in calculus, such as MATH 150 or 151          => MATH 150 or MATH 151 or "a course in calculus, such as MATH 150 or 151" ?`,
	"advice": `
		GEO 101; ART 110 recommended                           => GEO 101
		GEO 101. Those who like maps may wish to take ART 110 first. => GEO 101
		GEO 101. Strongly recommended: ART 101, ART 110.       => GEO 101
		GEO 101 (ART 101 is helpful but not required)          => GEO 101
		GEO 101. Meets with ART 250.                           => GEO 101
		GEO 101 required, ART 101 recommended                  => GEO 101
		GEO 101 (preferred) or ART 101                         => GEO 101 or ART 101
		GEO 101, ART 101 recommended                           => GEO 101 ?`,
	"exclusions": `
		GEO 101. Excluded: GEO 301, GEO 302                    => GEO 101 <anti GEO 301; GEO 302>
		Credit cannot be earned for both GEO 300 and ART 250.  => <anti ART 250>
		GEO 101, not open to students with credit for GEO 301  => GEO 101 <not after GEO 301>
		Students may not enroll after receiving credit for GEO 301. => <not after GEO 301>
		Students who have completed GEO 301 may not take GEO 300. => <not after GEO 301>
		Students who have completed GEO 300 may not take GEO 101. => "Students who have completed GEO 300 may not take GEO 101" ?
		Not open to students who have not completed GEO 101.   => "Not open to students who have not completed GEO 101" ?
		Credit granted for only one of: GEO 300, GEO 301       => <anti GEO 301>
		Antirequisite: may not be taken after a C or better in GEO 301 => <not after GEO 301> ?
		Cross-listed with ART 300. GEO 101 required.           => GEO 101 <same ART 300>`,
	"words beside a code": `
		GEO 101 Rocks & Streams, GEO 103 Old Maps              => GEO 101 and GEO 103
		GEO 101 Field Camp                                     => GEO 101 ?
		GEO 101 Geology Majors Only                            => GEO 101 and "GEO 101 Geology Majors Only" ?
		GEO 103 Audition Required                              => GEO 103 and "GEO 103 Audition Required" ?
		GEO 102 Deep Time and Safety Training                  => GEO 102 and "Safety Training" ?
		GEO 101 (majors only)                                  => GEO 101 and "majors only"
		GEO 101 (3.0) and GEO 102 (4)                          => GEO 101 and GEO 102
		GEO 101 (2.0)                                          => GEO 101 ?
		GEO 101 within the last 5 years                        => GEO 101 and "GEO 101 within the last 5 years"
		Eligible for MATH 150                                  => "Eligible for MATH 150" ?
		MATH 150 or placement into MATH 151                    => MATH 150 or "placement into MATH 151" ?
		MATH 150 or SAT Math 560                               => MATH 150 or "SAT Math 560"
		GEO 101. Offered in Iceland, passport required.        => GEO 101 and "Offered in Iceland, passport" ?`,
	"shorthand": `
		GEO 101 [C] and GEO 102 [B-]                           => GEO 101 (min C) and GEO 102 (min B-)
		GEO 101 (>= C); GEO 102 ≥ C+                           => GEO 101 (min C) and GEO 102 (min C+)
		GEO 101 with a B; a 'C' in GEO 102                     => GEO 101 (min B) and GEO 102 (min C)
		P: GEO 101. C: GEO 102. R: ART 101.                    => GEO 101 <co GEO 102>
		P or C: GEO 101                                        => GEO 101 (concurrent)
		Prereq or concur: 101. Not open to students with credit for 301. => GEO 101 (concurrent) <not after GEO 301>
		Enforced requisite: course 101                         => GEO 101
		Restriction: GEO 301, 302                              => <anti GEO 301; GEO 302> ?
		GEO*101 or GEO*102                                     => GEO 101 or GEO 102
		Choose from GEO 101, GEO 102, ART 101                  => GEO 101 or GEO 102 or ART 101
		Either (a) GEO 101 or (b) MATH 150 and MATH 151        => GEO 101 or (MATH 150 and MATH 151)
		Either (a) one of GEO 101, 102 or (b) ART 101 and MATH 150 => GEO 101 or GEO 102 or (ART 101 and MATH 150)
		GEO 101 or GEO 102 or concurrent enrollment in either  => GEO 101 (concurrent) or GEO 102 (concurrent)`,
	"courses that are named and not needed": `
		This course is a prerequisite for GEO 301              => "This course is a prerequisite for GEO 301" ?
		Required for GEO 301                                   => "Required for GEO 301" ?
		Leads to GEO 301                                       => "Leads to GEO 301" ?
		Equivalent to GEO 301                                  => GEO 301 or "equivalent" ?
		Equivalent courses: GEO 301                            => <anti GEO 301>
		Closed to students with credit in GEO 301              => <not after GEO 301>
		Credit is not given for both GEO 301 and GEO 302       => <anti GEO 301; GEO 302> ?
		GEO 101; ART 101 would help                            => GEO 101
		Overlaps with GEO 301                                  => "Overlaps with GEO 301" ?`,
	"the reach of a word": `
		GEO 101 or, with permission, GEO 102                   => GEO 101 or (GEO 102 and "permission")
		C or better in each of the following: GEO 101; ART 101 => GEO 101 (min C) and ART 101 (min C)
		GEO 101; Coreq. GEO 110L                               => GEO 101 <co GEO 110L>
		Must be taken with GEO 110L                            => <strict GEO 110L>
		Recommended: GEO 101 Required: GEO 102                 => GEO 102
		All 100-level GEO courses                              => "All 100-level GEO courses" ?`,
	"headed lists": `
		Concurrent: GEO 101; GEO 102                           => GEO 101 (concurrent) and GEO 102 (concurrent)
		ART 101. May be taken concurrently: GEO 101, GEO 102   => ART 101 and GEO 101 (concurrent) and GEO 102 (concurrent)
		GEO 101, GEO 102. May be taken concurrently: GEO 102   => GEO 101 and GEO 102 (concurrent)
		Concurrent Prerequisite: GEO 101 and 102               => GEO 101 (concurrent) and GEO 102 (concurrent)
		Concurrent enrollment in GEO 101, GEO 102              => GEO 101 (concurrent) and GEO 102 ?
		Minimum grade of C: GEO 101; GEO 102                   => GEO 101 (min C) and GEO 102 (min C)
		Complete 1 of: GEO101 GEO102 ART101                    => GEO 101 or GEO 102 or ART 101
		Take 1 course; From courses GEO-101 GEO-102;           => GEO 101 or GEO 102
		All of\nGEO 101\nGEO 102\nAND\nOne of\nART 101\nART 250 => GEO 101 and GEO 102 and (ART 101 or ART 250)
		Complete all of the following\nComplete 1 of:\nGEO101\nGEO102\nComplete all of:\nART101\nART250 => (GEO 101 or GEO 102) and ART 101 and ART 250
		Complete 1 of the following\nComplete all of:\nGEO101\nGEO102\nComplete 1 of:\nART101\nART250 => (GEO 101 and GEO 102) or ART 101 or ART 250
		Any of the following: GEO 101; GEO 102; or ART 101     => GEO 101 or GEO 102 or ART 101
		One (1) of these: GEO 101 and 102, MATH 150 and 151    => (GEO 101 and GEO 102) or (MATH 150 and MATH 151)
		A studio drawing course: ART 101, ART 110 or ART 250   => ART 101 or ART 110 or ART 250
		must have completed all of GEO101/ART101               => GEO 101 and ART 101
		Option 1: GEO 101 and 102. Option 2: ART 101.          => (GEO 101 and GEO 102) or ART 101
		1. GEO 101 2. MATH 150 or MATH 151                     => GEO 101 and (MATH 150 or MATH 151)
		Pre: 101. Co: 102. Post-requisite: GEO 301             => GEO 101 <co GEO 102>
		GEO 101 Exclusion: GEO 301 Recommended Preparation: ART 101 => GEO 101 <anti GEO 301>`,
	"notes among other words": `
		GEO 101 and credit or registration in MATH 150         => GEO 101 and MATH 150 (concurrent)
		GEO 101 and enrollment in or completion of MATH 150    => GEO 101 and MATH 150 (concurrent)
		GEO 101, and credit with a grade of C or registration for MATH 150 => GEO 101 and MATH 150 (min C, concurrent)
		GEO 101 with MATH 150 as corequisite                   => GEO 101 and MATH 150 (concurrent)
		GEO 101 (corequisite: GEO 110L)                        => GEO 101 and GEO 110L (concurrent)
		GEO 101†, ART 101. †May be taken concurrently          => GEO 101 (concurrent) and ART 101
		(GEO 101 min grade B or GEO 102 min grade C) and ART 101 min grade D => (GEO 101 (min B) or GEO 102 (min C)) and ART 101 (min D)
		GEO 101 Minimum Grade of C or GEO 101 Minimum Grade of TC => GEO 101 (min C)
		GEO 101 with a grade of A, B, or C                     => GEO 101 (min C)
		A grade of C (2.0) or higher in GEO 101                => GEO 101 (min C)
		A score of 68% or higher in GEO 101                    => GEO 101 (min 68)
		GEO 101 3.00, MATH [150 or 151]                        => GEO 101 and (MATH 150 or MATH 151)
		Prerequisite/s: a B (or higher) in GEO 101             => GEO 101 (min B)
		GEO 101 or ART 101 by consent of instructor            => GEO 101 or (ART 101 and "permission of instructor")
		Grade 12 French or ART 101                             => "Grade 12 French" or ART 101
		30-59 credits                                          => 30 credits
		One course in [ART or GEO]                             => 1 course from (ART *, GEO *)
		GEO 101. Only one of GEO 300 and 301 may be taken for credit. => GEO 101 <anti GEO 301>
		GEO 101. Seniors only; others may enroll by permission. => GEO 101 and ("senior standing" or "permission")
		GEO 101. Prerequisite may be waived after ART 101.     => GEO 101 or "may be waived after ART 101"
		GEO 101. Overlaid with GEO 301.                        => GEO 101 and "Overlaid with GEO 301" ?`,
	"words to the wise": `
		GEO 101. Students should be comfortable with maps and algebra. => GEO 101
		GEO 101. GEO 301 is intended for majors and seniors.   => GEO 101 ?
		Intended for non-majors.                               =>
		Designed for majors, GEO 101 or consent                => GEO 101 or "permission"
		Intended for majors only.                              => "Intended for majors only"
		GEO 101 and some algebra is assumed                    => GEO 101
		Students are expected to have taken GEO 101.           => GEO 101
		No prior fieldwork is required. Open to all students.  =>
		GEO 101. You should be familiar with MATH 150.         => GEO 101 ?
		GEO 101, and ART 101 is recommended                    => GEO 101 ?
		GEO 101. Formerly GEO 299. Limited to 20 students. 3 credits. => GEO 101
		GEO 101. May be repeated for up to 9 hours.            => GEO 101`,
	"two readings": `
		GEO 101 and 102 or MATH 150 and 151                    => (GEO 101 and GEO 102) or (MATH 150 and MATH 151) ?
		GEO 101 & ART 101 or GEO 201 & ART 250                 => (GEO 101 and ART 101) or (GEO 201 and ART 250) ?
		ART 101 and GEO 101 or GEO 102 and MATH 150            => ART 101 and (GEO 101 or GEO 102) and MATH 150 ?
		GEO 101 and GEO 102 or ART 101                         => GEO 101 and (GEO 102 or ART 101) ?
		GEO 101, GEO 102 or ART 101                            => GEO 101 and (GEO 102 or ART 101) ?
		GEO 101, GEO 102, or permission                        => (GEO 101 and GEO 102) or "permission" ?
		GEO 101; or GEO 102; ART 101                           => (GEO 101 or GEO 102) and ART 101 ?
		(GEO 101 or GEO 102                                    => GEO 101 or GEO 102 ?
		GEO 101 or ART 101 with a grade of C                   => GEO 101 (min C) or ART 101 (min C) ?
		GEO 101 and ART 101 (may be taken concurrently)        => GEO 101 and ART 101 (concurrent) ?
		102, ART 110 or 101                                    => GEO 102 and (ART 110 or ART 101) ?
		GEO 101, 102, 103, 201 or 301                          => GEO 101 or GEO 102 or GEO 103 or GEO 201 or GEO 301 ?
		GEO 101 ART 101                                        => GEO 101 and ART 101 ?`,
}
